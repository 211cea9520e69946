# %% [markdown]
# # The black boxes
#
# Part II could show the network its own training rows. Often we cannot: the model is handed over,
# and the data stays behind. Kritanat Chungnoy, Tanatorn Tanantong and Pokpong Songmuang
# {cite}`chungnoy2024` propose to make new rows from the model alone, and grow the tree on those.
# They call the framework *KT-XAI*: knowledge-transferred data synthesis for explainable AI. We
# follow their paper step by step, starting where they do, with the networks that are to be
# explained.
#
# The idea comes from **knowledge distillation**, in which a small *student* model learns from the
# outputs of a large teacher {cite}`bucilua2006,hinton2015`. Here the student is a tree, and the
# distillation is *data-free*.

# %% [markdown] tags=["aims"]
# **You will learn** how the paper prepares its tables and its **teacher**, and how a network can
# die in training without an error.
#
# **You need** a rough idea of layers and weights, and
# [cross-validation](04_id3_against_cart.ipynb).

# %% tags=["parameters"]
n_seeds = 3  # networks to train live, of each kind
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

import xai_lib as xai
from xai_lib.files.paper_sets import LEAST_CLASS_SHARE, prepare
from xai_lib.papers.kt_teacher import is_dead
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, ledger, mean_and_spread, say, show_source, table
from xai_lib.show import colours, diagrams, plots
from xai_lib.studies import paper_tables, recorded
from xai_lib.studies.paper_tables import TITLES, printed

# %%
figure(
    diagrams.lanes(
        {
            "The owner, who has the data": [
                "Prepare a table",
                "Train a network: the teacher",
                "Hand over the teacher and each feature's bounds",
            ],
            "The explainer, who has not": [
                "Make rows with KT-GAN or KT-Bee",
                "Grow a tree on them",
                "Read the tree",
            ],
            "The judge, who has both": [
                "Take real test rows",
                "Ask the teacher and the tree",
                "Compare their answers",
            ],
        }
    ),
    "The paper's plan, redrawn. This chapter is the first lane.",
    alt="Three lanes of steps: the owner trains a teacher, the explainer makes rows and a tree, "
    "and the judge compares the two on real rows.",
)

# %% [markdown]
# ## Six tables
#
# The paper drops small classes and incomplete rows, and then balances what is left.

# %%
show_source(prepare)

# %% [markdown]
# One table comes with the book. MAGIC simulates a telescope that must tell gamma rays (`g`) from
# the hadrons of the background (`h`), by ten measurements of a flash of light {cite}`bock2004`. For
# three more we have subsets, and for two nothing. But where OpenML's class counts are known, the
# rule can be followed on paper.

# %%
magic = xai.load_paper_set("magic")
cells = recorded.results()


def rows_by_the_rule(counts):
    kept = [n for n in counts if n >= LEAST_CLASS_SHARE * sum(counts)]
    return len(kept) * min(kept)


by_rule = pd.Series(
    {name: rows_by_the_rule(counts) for name, counts in paper_tables.CLASS_COUNTS.items()}
)

# %% tags=["hide-input"]
facts = {
    what: {name: printed(f"t1-{name}-{what}") for name in TITLES}
    for what in ("features", "classes", "rows")
}
table_1 = pd.DataFrame(facts).assign(**{"rows by the rule": by_rule})
table_1["rows in our runs"] = cells.groupby("dataset")["prepared_rows"].first()
table(table_1.rename(TITLES), "Table 1. The first three columns are the paper's.", digits=0)
finding(
    (by_rule == table_1["rows"][by_rule.index]).all() and len(magic.X) == by_rule["magic"],
    f"""The rule gives the paper's number of rows for all {len(by_rule)} tables whose counts we
    know, and our code makes {len(magic.X):,} of MAGIC. So we have read the preparation
    correctly.""",
)

# %% [markdown]
# ## The teacher
#
# The teacher is a *multilayer perceptron*, or MLP. Its first vector of values, $h_0$, is the row
# itself. Each layer $l$ multiplies by a matrix of weights $W_l$, adds the biases $b_l$, and sets
# what is negative to zero:
#
# $$h_l = \max(0, \; W_l \, h_{l-1} + b_l)$$ (relu-layer)
#
# A unit that does this is a *rectified linear unit*, or **ReLU** {cite}`nair2010`. From the last
# layer's values $h$, the weights $w$ and a bias $b$ give the probability of the second of two
# classes:
#
# $$p = \frac{1}{1 + e^{-(w \cdot h + b)}}$$ (sigmoid)
#
# With more classes, the softmax of {eq}`softmax` takes its place. Training lowers the
# **cross-entropy** over the $N$ rows, whose labels $y_i$ are 0 or 1:
#
# $$\begin{aligned}
# L &= -\frac1N \sum_i \bigl[ \, y_i \log p_i \\
# &\quad + (1 - y_i) \log (1 - p_i) \bigr]
# \end{aligned}$$ (cross-entropy)
#
# Back-propagation {cite}`rumelhart1986` finds its gradient, and the Adam rule {cite}`kingma2015`
# steps the weights against it.
#
# The paper's network narrows through five layers, of 32, 16, 8, 4 and 2 units. The paper does not
# say whether it scaled its inputs, so we train it both ways, on four fifths of MAGIC.

# %%
X, X_test, y, y_test = train_test_split(
    magic.X, magic.y, test_size=0.2, stratify=magic.y, random_state=seed
)
teachers = {
    (kind, s): xai.paper_mlp(scaled=kind == "scaled", random_state=s).fit(X, y)
    for kind in ("unscaled", "scaled")
    for s in range(seed, seed + n_seeds)
}
live = pd.Series({key: teacher.score(X_test, y_test) for key, teacher in teachers.items()})
table(
    live.unstack().add_prefix("seed "), "Accuracy on test rows, computed live. Guessing gets 0.5."
)

# %% [markdown]
# ## How a network dies
#
# If a ReLU is zero for every row, no gradient flows back through it. If that befalls a whole layer,
# nothing before it can learn, and the network never recovers. Everything must pass through the last
# two units. Let us work them out by {eq}`relu-layer`, in the best network and in the worst.


# %%
def last_two_units(teacher, rows):
    signal = teacher[:-1].transform(rows) if len(teacher) > 1 else rows.to_numpy()
    network = teacher[-1]
    for weights, biases in zip(network.coefs_[:-1], network.intercepts_[:-1], strict=True):
        signal = np.maximum(signal @ weights + biases, 0)
    return pd.DataFrame(signal)


# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3.1), sharex=True, sharey=True)
for ax, key in zip(axes, [live.idxmax(), live.idxmin()], strict=True):
    plots.points(ax, last_two_units(teachers[key], X_test), y_test, ["g", "h"], s=16, alpha=0.5)
    ax.set(title="{}, seed {}".format(*key), xlabel="first unit", ylabel="second unit")
plots.legend_above(fig, axes[0], markerscale=1.6)
figure(
    fig,
    f"Every test row, as the last hidden layer sees it. Accuracy is {live.max():.2f} on the left "
    f"and {live.min():.2f} on the right.",
    alt="On the left the two classes spread apart. On the right they lie on top of each other.",
)
best = teachers[live.idxmax()]
worst = teachers[live.idxmin()]
log_odds = last_two_units(best, X_test) @ best[-1].coefs_[-1] + best[-1].intercepts_[-1]
p = 1 / (1 + np.exp(-log_odds[0].to_numpy()))
is_hadron = y_test == "h"
cross_entropy = -np.log(np.where(is_hadron, p, 1 - p)).mean()
finding(
    np.allclose(p, best.predict_proba(X_test)[:, 1])
    and np.isclose(cross_entropy, log_loss(is_hadron, p), atol=1e-3),
    f"""The three equations give scikit-learn's probabilities and loss. The best network's
    cross-entropy on the test rows is {cross_entropy:.3f}, where guessing has {np.log(2):.3f}.""",
)
silent = (last_two_units(worst, X_test) == 0).all(axis=1).mean()
finding(
    is_dead(worst, X) and silent > 0.99,
    f"""In the worst network, both units give zero for {silent:.1%} of the rows. It has all but
    become a constant, and training ended without a complaint.""",
)

# %% [markdown]
# ## The paper's Table 2
#
# The paper reports ten-fold cross-validation. That takes minutes, so these are **recorded runs** of
# [the sweep](../docs/sweep.md).

# %%
runs = cells[cells["method"] == "teacher"]
runs = runs.assign(kind=runs["scaled"].map({False: "unscaled", True: "scaled"}))
folds = runs.explode(["fold_accuracy", "fold_dead"])
folds = folds.astype({"fold_accuracy": float, "fold_dead": bool})
plain = folds[(folds["dataset"] == "magic") & (folds["kind"] == "unscaled")]

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.6, 3.6))
groups = {
    (name, kind): its_folds["fold_accuracy"].reset_index(drop=True)
    for name in TITLES
    for kind, its_folds in folds[folds["dataset"] == name].groupby("kind", sort=False)
}
plots.dots(
    ax,
    pd.DataFrame({f"{TITLES[name]}, {kind}": scores for (name, kind), scores in groups.items()}),
    "accuracy on the held-out fold",
)
marks = [printed(f"t2-{name}") for name, _ in groups]
ax.scatter(
    marks, range(len(marks)), marker="D", color=colours.RED, label="the paper's mean", zorder=3
)
plots.legend_above(fig, ax)
figure(
    fig,
    "Recorded: a dot for each fold, and a stroke at their mean. All but MAGIC are subsets.",
    alt="MAGIC's unscaled folds form two groups, near 0.5 and near 0.81. The paper's mean lies "
    "between.",
)
by_kind = runs.groupby(["dataset", "kind"])["accuracy"].agg(mean_and_spread)
table_2 = by_kind.unstack().reindex(TITLES)
table_2.insert(0, "the paper", [printed(f"t2-{name}") for name in TITLES])
table_2["dead folds, of both"] = folds.groupby("dataset")["fold_dead"].agg(
    lambda dead: f"{dead.sum()} of {len(dead)}"
)
table(
    table_2.rename(TITLES).fillna("not run"), "Table 2, recorded. ± is the deviation over seeds.", 4
)

# %%
living = plain["fold_accuracy"][~plain["fold_dead"]]
implied = (living.mean() - printed("t2-magic")) / (living.mean() - 0.5)
finding(
    living.min() > printed("t2-magic") and plain["fold_dead"].any(),
    f"""No living unscaled network scores as low as the paper's {printed("t2-magic")} on MAGIC: they
    average {living.mean():.3f}. But {plain["fold_dead"].sum()} of our {len(plain)} unscaled folds
    died, and with them the mean is {plain["fold_accuracy"].mean():.3f}. About {10 * implied:.0f}
    dead folds in ten would give the paper's figure. We cannot know that this is what happened, but
    it would be an easy thing to miss.""",
)

# %% [markdown]
# There is nothing to explain in a dead network. From here on, when a teacher dies we train another
# with a new seed, and record that we did.
#
# ## Ours beside the paper's
#
# The ledger uses the unscaled teacher, since the paper mentions no scaling.

# %%
ledger(paper_tables.table_2_claims(cells[~cells["scaled"]]))
ledger(paper_tables.table_1_claims(cells), folded="Every cell of Table 1")

# %% [markdown]
# ## Strengths and limits
#
# The paper's preparation is simple and can be followed exactly, and with $k$ balanced classes the
# baseline is simply $1/k$. But a layer of two units is fragile, and raw units slow the training. A
# network is also not always the strongest model of a table, so we explain it because it is there,
# and not because it is best.
#
# ## Further reading
#
# {cite:t}`lecun1998` explain why inputs should be scaled. {cite:t}`grinsztajn2022` compare networks
# with ensembles of trees on tables, several of these among them.
#
# ## Summary
#
# The teachers are small networks with a bottleneck of two units. They do better with scaled inputs,
# and now and then one dies. A mean over folds hides that, so look at the folds.

# %%
quiz(
    "A tree agrees with a dead teacher on every row. Is it a good explanation?",
    right=("It is true, and useless", "One leaf does it. That is why fidelity needs a baseline."),
    wrong={
        "Yes, and it shows that the method works": "Any method at all can copy a constant.",
        "No, it is unfaithful": "It gives exactly the teacher's answers.",
    },
)
quiz(
    "A ReLU unit is zero for every row. Will more epochs revive it?",
    right=("Not by its own gradient", "That is zero too, so its weights get no signal."),
    wrong={
        "Yes, the loss is still high": "A high loss moves only the weights that affect it.",
        "Yes, with a larger step": "Any step times a zero gradient is zero.",
    },
)
quiz(
    "Ten folds have a mean accuracy of 0.72 on two equal classes. What is a typical fold?",
    right=(
        "Look at the folds to find out",
        "Seven at 0.81 and three dead ones give that mean too.",
    ),
    wrong={
        "About 0.72": "There may be no fold anywhere near the mean.",
        "Above 0.5, as every fold must be": "Some may have died, and be at 0.5 exactly.",
    },
)
quiz(
    "Why does scaling the inputs help a network, when a tree does not care?",
    right=(
        "One step size serves all its weights",
        "A tree uses only the order of a column's values.",
    ),
    wrong={
        "It adds information": "The scaled table says exactly what the raw one did.",
        "It makes the columns bell-shaped": "It shifts and stretches them, and keeps their shape.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "calculate", "easy", "3min"]
# By hand: a table has classes of 500, 400, 200 and 100 rows. How many rows are left after the
# paper's preparation, which drops a class with under 15% of the rows? Call the number `n_left`.

# %% tags=["solution"]
# The last class has under 15% of the 1,200 rows. The other three are cut to 200 each.
n_left = 3 * 200

# %% tags=["check"]
check(n_left, rows_by_the_rule([500, 400, 200, 100]), "Drop the small class first, then balance.")

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Why does scaling matter here? Divide the largest standard deviation among the columns of `X` by
# the smallest, and call the result `ratio`.

# %% tags=["solution"]
say(f"`{X.std().idxmax()}` shouts, and `{X.std().idxmin()}` whispers.")
ratio = X.std().max() / X.std().min()

# %% tags=["check"]
check(ratio, np.sqrt(X.var().max() / X.var().min()), "X.std() gives one for each column.", within=1)

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# Write `dead_units(rows, weights, biases)`, which finds a network's dead units. `weights` has a
# matrix for each hidden layer, with a row for each input and a column for each unit, as
# scikit-learn's `coefs_` has. `biases` has a list for each layer. Give the number of units in each
# layer that are zero for *every* row.


# %% tags=["solution"]
def dead_units(rows, weights, biases):
    signal = np.array(rows)
    counts = []
    for matrix, bias in zip(weights, biases, strict=True):
        signal = np.maximum(signal @ np.array(matrix) + bias, 0)
        counts.append(np.sum((signal == 0).all(axis=0)))
    return counts


# %% tags=["check"]
check_function(
    dead_units,
    case(
        [[1], [2]],
        [[[1, -1]]],
        [[0, 0]],
        gives=[1],
        hint="Count the units that never rise above 0.",
    ),
    case([[1], [-1]], [[[1, -1]]], [[0, 0]], gives=[0], hint="One active row keeps a unit alive."),
    case([[1], [2]], [[[1]]], [[-2]], gives=[1], hint="Add the bias."),
    case(
        [[1]], [[[-1]], [[-1]]], [[0], [0]], gives=[1, 1], hint="A layer gets the last one's ReLUs."
    ),
)

# %% [markdown] tags=["exercise", "prove", "medium", "15min"]
# Take one row, and write $z = w \cdot h + b$. Show from {eq}`sigmoid` and {eq}`cross-entropy` that
# $\partial L / \partial z = p - y$. In a dead network $h = 0$ for every row. Which probability does
# it then learn to give?

# %% [markdown] tags=["solution"]
# First, $dp/dz = p \, (1 - p)$. Next, $\partial L / \partial p = -y/p + (1 - y)/(1 - p)$, which is
# $(p - y) / (p \, (1 - p))$. Their product is $p - y$. With $h = 0$, only $b$ has a gradient, and
# every row gets one $p$. The mean of $p - y$ is zero when $p$ is the share of the second class: a
# half, on a balanced table.
