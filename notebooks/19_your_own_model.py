# %% [markdown]
# # Your own model
#
# You have a model in one file and a table in another, and a colleague who wants to know what the
# model does. This chapter goes from those two files to a report that you can send. It runs on an
# example, and on your own files if you name them:
#
# ```text
# xai-book run 19 -p model model.joblib -p data table.csv -p report report.html
# ```

# %% [markdown] tags=["aims"]
# **You will learn** to read an untidy table safely, to judge an explanation before you believe it,
# and to share it.
#
# **You need** to know what **fidelity** is. A model of your own is optional.

# %% tags=["parameters"]
model = ""  # a .skops, .joblib or .pkl file, or module:function; empty for the example
data = ""  # a CSV, TSV, Excel or Parquet file, or a card
target = ""  # the column of labels, if the model takes its columns by position
report = ""  # where to save the report
max_leaves = 8
seed = 0

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.publish.exercises import check, quiz
from xai_lib.publish.page import table
from xai_lib.studies import lending
from xai_lib.surrogate.intervals import interval

# %% [markdown]
# ## Two files
#
# The example is a lender's network, and made-up applications as a spreadsheet might export them:
# with a title, semicolons, decimal commas, dates, gaps and an identifier.

# %%
if bool(model) != bool(data):
    raise ValueError("Give both model and data, or neither.")
if not model:
    folder = TemporaryDirectory()
    model, data = lending.write_example(Path(folder.name), np.random.default_rng(seed))
    print(*data.read_text(encoding="utf-8").splitlines()[:6], sep="\n")

# %% [markdown]
# Loading a `.joblib` or `.pkl` file runs whatever code is in it, so load only what you trust. A
# `.skops` file is the safer way to pass a model around.
#
# Look at how the table was read before you go on. A number that was taken for text is the commonest
# cause of a strange explanation. Where a file could mean two things, as `01/02/2026` could, you get
# an error and not a guess.

# %%
black_box = xai.load_model(model)
known = xai.load_knowledge(data, black_box, drop=[target] if target else [])
has_rows = isinstance(known, pd.DataFrame)
schema = xai.Schema.infer(known) if has_rows else known.schema

# %% tags=["hide-input"]
columns = pd.DataFrame({"column": schema.names, "read as": [f.kind for f in schema.features]})
if has_rows:
    columns = columns.assign(values=known.nunique().array, missing=known.isna().sum().array)
table(columns, "The columns, as they were read.", index=False)

# %% [markdown]
# ## Explain
#
# Pass the whole pipeline, with its scaling and encoding inside, and the table in its own units.
# Columns that the model does not use, such as the labels, do no harm.

# %%
result = xai.explain(black_box, known, max_leaves, seed)
result.fidelity

# %% [markdown]
# Ask three things of that sentence. Were the rows real? Is the whole interval well above the usual
# answer's share? And is the rest small enough for your purpose? Then look at each class, since a
# good total can hide a rare class that the tree never gives.

# %%
table(result.fidelity.per_class, "For each answer of the model, how often the tree gives it too.")

# %% [markdown]
# ## Where not to trust it
#
# Each rule has a **coverage** and a fidelity of its own. A weak rule may mark a place that needs
# more leaves, or may just have few rows, so read its interval.

# %%
table(
    result.rules.sort_values("fidelity").head(3),
    "The three weakest rules, on held-out rows, with their 95% intervals.",
    digits=2,
    index=False,
)

# %% [markdown]
# ## One case
#
# `why` follows one row down the tree. It then looks for a small change that would alter the answer,
# and offers it only if the model itself confirms it. Pass `fixed=["age"]` for what cannot change.

# %%
case = known[:1] if has_rows else known.uniform_rows(1, np.random.default_rng(seed))
result.why(case)

# %% [markdown]
# ## The report
#
# It is one file that needs no network and no Python. It holds no rows of your table unless you ask
# for some, though its thresholds and category names do come from your data. Try a case in its form.

# %%
if report:
    result.save(report)
result

# %% [markdown]
# ## Summary
#
# Check how the table was read, read the fidelity before the tree, and know the weak rules. Once you
# trust the steps, [one command](../docs/own-model.md) does them all.

# %%
quiz(
    "The tree has 94% fidelity, and the model's usual answer alone gets 93%. What should you say?",
    right=("The tree explains little", "Nearly all of its score comes from the common answer."),
    wrong={
        "The tree is 94% accurate": "Accuracy compares with the truth, and we used no labels.",
        "The model is simple": "Its rare answers may follow rules that the tree has missed.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# What share of the held-out rows falls under rules with a fidelity of at least 0.9? Call it `safe`.

# %% tags=["solution"]
safe = result.rules.query("fidelity >= 0.9")["coverage"].sum()

# %% tags=["check"]
n_safe = sum(rule.rows for rule in result.rules.itertuples() if rule.fidelity >= 0.9)
check(safe, n_safe / result.fidelity.n_rows, "Add up the coverage of those rules.")

# %% [markdown] tags=["exercise"]
# A rule agreed with the model on all 5 of its held-out rows. Use `interval` to find the lowest
# fidelity that this leaves plausible, and call it `lowest`.

# %% tags=["solution"]
lowest = interval(5, 5)[0]

# %% tags=["check"]
check(lowest, 5 / (5 + 1.96**2), "interval takes the rows that agreed, and all the rows.")
