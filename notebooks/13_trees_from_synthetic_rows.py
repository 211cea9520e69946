# %% [markdown]
# # Trees from synthetic rows
#
# With rows and labels in hand, the last step is an ordinary one: grow a tree. The paper scores
# these trees in its Table 4, the last table that our copy has.

# %% [markdown] tags=["aims"]
# **You will learn** what the trees from **synthetic rows** look like, and how to read a table of
# scores by first asking which rows they were scored on.
#
# **You need** [KT-GAN](11_kt_gan.ipynb) and [KT-Bee](12_kt_bee.ipynb).

# %% tags=["parameters"]
n_rows = 1000  # the original size of the live run
scaled = False  # whether the teacher scales its inputs
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

import xai_lib as xai
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import (
    figure,
    finding,
    in_words,
    ledger,
    mean_and_spread,
    points,
    say,
    show_source,
    table,
)
from xai_lib.show import colours, plots
from xai_lib.studies import paper_tables, recorded
from xai_lib.studies.paper_tables import METHOD_TITLES, TITLES, printed, table_4_cell
from xai_lib.studies.teacher_cache import shared_experiment
from xai_lib.studies.transfer import cross_validate_tree, paper_tree

# %% [markdown]
# ## The paper's tree
#
# Its Table 3 lists the settings of scikit-learn's tree. All are the defaults, so nothing limits the
# tree's size. We add a seed, so that a run can be repeated.

# %% tags=["hide-input"]
table_3 = {
    "criterion": "gini",
    "splitter": "best",
    "max_depth": None,
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "min_weight_fraction_leaf": 0.0,
    "max_features": None,
    "random_state": None,
    "max_leaf_nodes": None,
    "min_impurity_decrease": 0.0,
    "class_weight": None,
    "ccp_alpha": 0.0,
}
our_settings = paper_tree(seed).get_params()
settings = {name: [str(value), str(our_settings[name])] for name, value in table_3.items()}
table(pd.DataFrame(settings, ["the paper", "ours"]).T, "Table 3: the settings of the tree.")

# %% [markdown]
# ## Two trees, live

# %%
experiment = shared_experiment(xai.load_paper_set("magic"), scaled, seed)
synthetic = {
    "KT-Bee": xai.kt_bee(experiment.teacher, experiment.card, n_rows, random_state=seed),
    "KT-GAN": xai.kt_gan(experiment.teacher, experiment.card, n_rows, random_state=seed),
}
trees = {
    name: xai.Tree.from_sklearn(paper_tree(seed).fit(run.X, run.y))
    for name, run in synthetic.items()
}

# %%
figure(
    trees["KT-GAN"].cut(3), f"From {n_rows:,} rows of KT-GAN: {trees['KT-GAN'].n_leaves} leaves."
)
figure(
    trees["KT-Bee"].cut(3),
    f"From {n_rows:,} rows of KT-Bee: the first three questions of a tree with "
    f"{trees['KT-Bee'].n_leaves} leaves.",
)

# %% [markdown]
# ## How they are scored
#
# The paper says only "10-fold cross-validation". We read that in the usual way: the rows that the
# tree is grown from are divided into ten folds, $F_1$ to $F_{10}$. Write $g_k$ for the tree that is
# grown without fold $k$, and $c_i$ for the label of row $x_i$. With $[\cdot]$ for 1 if true and 0
# if not, the score is
#
# $$\frac{1}{10} \sum_k \frac{1}{|F_k|} \sum_{i \in F_k} [\, g_k(x_i) = c_i \,]$$ (ten-fold)
#
# Look at what is in it. The $x_i$ are the *synthetic* rows, the $c_i$ are the classes that they
# were made for, and the teacher does not appear.

# %%
show_source(cross_validate_tree)

# %%
live = pd.Series({name: cross_validate_tree(run.X, run.y, seed) for name, run in synthetic.items()})
table(live.to_frame("ten-fold accuracy").T, f"Live, on MAGIC with {n_rows:,} synthetic rows.")

# %% tags=["hide-input"]
rows = synthetic["KT-Bee"].X.to_numpy()
labels = synthetic["KT-Bee"].y.to_numpy()
by_fold = [
    np.mean(paper_tree(seed).fit(rows[rest], labels[rest]).predict(rows[fold]) == labels[fold])
    for rest, fold in KFold(10, shuffle=True, random_state=seed).split(rows)
]
finding(
    np.isclose(np.mean(by_fold), live["KT-Bee"]),
    f"For KT-Bee, the ten terms of that sum run from {min(by_fold):.2f} to {max(by_fold):.2f}.",
)

# %% [markdown]
# ## The paper's Table 4
#
# The paper makes half as many rows as the real table has, as many, and half as many again. That
# takes hours, so the rest of this page shows **recorded runs** of [the sweep](../docs/sweep.md).

# %%
everything = recorded.results()
cells = everything[everything["scaled"] == scaled]
scores = cells.groupby(["dataset", "size", "method"])["own_cv"]
places = pd.MultiIndex.from_product([TITLES, [0.5, 1.0, 1.5], ["kt_bee", "kt_gan"]])
theirs = pd.Series(
    [printed(table_4_cell(name, method, size)) for name, size, method in places], places
)
ours = scores.mean().reindex(places)

# %% tags=["hide-input"]
say(
    "Where we fall short of the paper's data, we have "
    f"{recorded.stand_in(cells) or 'nothing to note'}."
)
spelt = scores.agg(mean_and_spread).reindex(places).fillna("not run")
table_4 = pd.concat({"the paper": theirs, "ours": spelt}, axis=1).unstack().swaplevel(axis=1)
table_4 = table_4.sort_index(axis=1, level=0, sort_remaining=False).reindex(TITLES, level=0)
table(
    table_4.rename(index=TITLES | {0.5: "× 0.5", 1.0: "× 1", 1.5: "× 1.5"}, columns=METHOD_TITLES),
    "Table 4: each tree's ten-fold accuracy on its own synthetic rows, for three sizes. Ours is "
    "recorded, with the deviation over seeds.",
    digits=4,
)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3), sharex=True, sharey=True)
present = [name for name in TITLES if name in set(cells["dataset"])]
for ax, method in zip(axes, ["kt_bee", "kt_gan"], strict=True):
    for kind, shift, colour, marker in [
        (False, -0.2, colours.BLUE, "o"),
        (True, 0.2, colours.GREEN, "s"),
    ]:
        runs = everything[(everything["method"] == method) & (everything["scaled"] == kind)]
        runs = runs[runs["dataset"].isin(present)]
        label = "ours, scaled teacher" if kind else "ours, unscaled teacher"
        ax.scatter(
            runs["own_cv"],
            runs["dataset"].map(present.index) + shift,
            16,
            colour,
            marker=marker,
            alpha=0.6,
            lw=0,
            label=label,
        )
    for row, name in enumerate(present):
        ax.scatter(
            theirs[name, :, method], [row] * 3, 24, colours.RED, marker="D", label="the paper"
        )
    ax.set(title=METHOD_TITLES[method], xlabel="ten-fold accuracy, synthetic rows")
    ax.set_yticks(range(len(present)), [TITLES[name] for name in present])
    ax.set_ylim(len(present) - 0.5, -0.5)
    ax.grid(axis="x")
plots.legend_above(fig, axes[0])
figure(
    fig,
    "Recorded: a mark for each size and seed. All but MAGIC are subsets.",
    alt="KT-GAN's marks crowd at 1, the paper's and ours. KT-Bee's are lower and more scattered.",
)

# %%
gap = (ours - theirs).dropna()
gan = gap[:, :, "kt_gan"]
bee = gap[:, :, "kt_bee"]
on_subsets = bee.drop("magic").groupby(level=0).mean()
elsewhere = in_words(f"{points(lead, 0)} on {TITLES[name]}" for name, lead in on_subsets.items())
finding(
    gan["magic"].abs().max() < 0.01
    and (ours["magic", :, "kt_bee"] < ours["magic", :, "kt_gan"]).all(),
    f"""On MAGIC the pattern is the paper's: KT-GAN's trees are all but perfect, and KT-Bee's are
    not. Our KT-GAN is within {gan["magic"].abs().max():.4f} of the printed values, which gives us
    some confidence in our reading of the table.""",
)
finding(
    bee["magic"].min() > 0.03,
    f"""We reproduce the 2024 paper's scores for KT-GAN's trees, but not for KT-Bee's. Ours differ
    from its Table 4 by {points(bee["magic"].mean(), 0)} points on MAGIC. On subsets of the
    other tables they differ by {elsewhere}. The paper leaves the regression, the copying and the
    fitness open, and we have not tuned our choices to close the gap.""",
    headline="A table that we could not match",
)

# %% tags=["hide-input"]
mini = cells.query("dataset == 'miniboone' and method == 'kt_gan'")
finding(
    scaled or (mini["leaves"] == 1).any(),
    f"""MiniBooNE's perfect scores can be of another kind. Its bounds are so wide that an unscaled
    teacher may give one answer to every random row. In {(mini["leaves"] == 1).sum()} of our
    {len(mini)} runs KT-GAN found only that class, so its tree is one leaf and cannot be wrong. That
    matches the paper's 1.000 and shows nothing, so the ledger does not count such runs.""",
)

# %% [markdown]
# ## Ours beside the paper's

# %%
ledger(paper_tables.table_4_claims(cells), folded="Every cell of Table 4, with its verdict")

# %% [markdown]
# ## Strengths and limits
#
# Cross-validation uses every row for testing once, and shows whether the synthetic classes can be
# told apart by a tree. It cannot show that the rows resemble real ones, or that the tree agrees
# with the teacher. And a tree grown without limit may have hundreds of leaves, which nobody reads.
#
# ## Further reading
#
# {cite:t}`hastie2009` explain, in their chapter 7, what cross-validation does and does not
# estimate. {cite:t}`bouthillier2021` measure how much a result moves with its seeds.
#
# ## Summary
#
# As we read it, Table 4 says how easily a tree can sort the synthetic rows. No real row enters it,
# and the teacher is not asked. The authors do not rest their case on it, and they prefer KT-Bee
# although it scores lower here.

# %%
quiz(
    "One method's tree scores 1.000 in Table 4, and another's 0.87. Which explains the teacher "
    "better?",
    right=("The table cannot tell", "Each tree was tested on its own method's rows."),
    wrong={
        "The first": "It may only have been given easier rows.",
        "The second": "Harder rows need not be more like the real ones.",
    },
)
quiz(
    "What does cross-validation estimate?",
    right=(
        "The score on more rows of the same kind",
        "Here, that means more rows from the same method.",
    ),
    wrong={
        "The score on real rows": "Only if the rows that it divides are real.",
        "The fidelity to the teacher": "The teacher is never asked.",
    },
)
quiz(
    "A method finds only one class. What does its tree score on its own rows?",
    right=("1.000", "One leaf cannot be wrong there, which is why we do not count such runs."),
    wrong={
        "0.5": "That would be on rows of two equal classes.",
        "0": "The missing class is missing from the test folds too.",
    },
)
quiz(
    "Our figure for KT-Bee differs from the paper's. What should we do?",
    right=(
        "Report it, with our readings",
        "A reader can then see which open choices might explain it.",
    ),
    wrong={
        "Adjust our settings until it matches": "A match that was searched for confirms nothing.",
        "Declare the paper's figure wrong": "Our reading of the method may differ from its code.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Earn a perfect score with no teacher at all. Make 100 rows of one feature and two classes on which
# the tree cannot fail, and call the result of `cross_validate_tree` on them `perfect`.

# %% tags=["solution"]
clumps = pd.DataFrame({"x": [0] * 50 + [1] * 50})
perfect = cross_validate_tree(clumps, clumps["x"], seed)

# %% tags=["check"]
check(perfect, 1, "Leave a gap between the classes.")

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Score KT-Bee's live tree on `experiment.X_test` instead, against the teacher's answers. Call the
# share of agreement `on_real_rows`.

# %% tags=["solution"]
answers = experiment.teacher.predict(experiment.X_test)
agrees = trees["KT-Bee"].predict(experiment.X_test) == answers
say(f"It is {agrees.mean():.2f}, against {live['KT-Bee']:.2f} on its own rows. Read on.")
on_real_rows = np.mean(agrees)

# %% tags=["check"]
expected = experiment.on_test_rows(
    paper_tree(seed).fit(synthetic["KT-Bee"].X, synthetic["KT-Bee"].y)
)
check(on_real_rows, expected["ktp"], "Compare with the teacher's predictions, not with y_test.")

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# Plain folds can leave a rare class out of some fold. *Stratified* ones deal each class out like
# cards. Write `stratified_folds(labels, n_folds)`, which gives a fold number, from 0, for each row.
# Any answer will do in which the folds' sizes differ by at most one, and so do their numbers of
# rows of each class.


# %% tags=["solution"]
def stratified_folds(labels, n_folds):
    # Sort by class, and deal round the folds without starting afresh for each class.
    folds = np.empty(len(labels), int)
    folds[np.argsort(labels)] = np.arange(len(labels)) % n_folds
    return folds


# %% tags=["check"]
def even(labels, n_folds):
    def holds(folds):
        by_class = [np.array(folds)[np.array(labels) == label] for label in set(labels)]
        sizes = [np.bincount(group, minlength=n_folds) for group in [folds, *by_class]]
        return all(np.ptp(by_fold) <= 1 for by_fold in sizes)

    return holds


check_function(
    stratified_folds,
    case(list("aabb"), 2, gives=even(list("aabb"), 2), hint="Give each fold some of each class."),
    case(
        list("ababab"), 2, gives=even(list("ababab"), 2), hint="Even out each class, and the sizes."
    ),
    case(list("abcd"), 2, gives=even(list("abcd"), 2), hint="Do not start each class at fold 0."),
    case(
        list("aaaaabb"), 3, gives=even(list("aaaaabb"), 3), hint="A class may be too small for all."
    ),
)

# %% [markdown] tags=["exercise", "criticise", "medium", "10min"]
# To save queries, someone makes 500 synthetic rows and copies each four times. The tree's ten-fold
# accuracy rises from 0.87 to 1.00, and they report that more rows give a better tree. What has
# happened?

# %% [markdown] tags=["solution"]
# Almost every test row now has a twin in the training folds, and an unpruned tree remembers every
# row. The tree itself is the same, since copying all the rows alike changes no share. Keep twins in
# one fold. Even then, the score would speak only of synthetic rows.
