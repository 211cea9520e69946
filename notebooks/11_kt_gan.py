# %% [markdown]
# # KT-GAN
#
# We have a teacher, and the least and greatest value of each feature. We want rows of each class.
# The paper's first method trains a second network, a *generator*, to turn noise into rows that the
# teacher puts in the class we ask for.
#
# KT stands for knowledge transfer, and GAN for *generative adversarial network*
# {cite}`goodfellow2014`. In an ordinary GAN, a *discriminator* learns to tell real rows from made
# ones, and the generator learns to fool it. A conditional GAN is also told which class to make
# {cite}`mirza2014`, and CT-GAN adapts that to tables, with their categories and their many-peaked
# columns {cite}`xu2019`. The paper takes CT-GAN's generator, but has no real rows to show to a
# discriminator.

# %% [markdown] tags=["aims"]
# **You will learn** how a generator can learn from yes-or-no answers, and why it ends in **mode
# collapse**.
#
# **You need** [the teacher](10_the_black_boxes.ipynb), and the idea of following a gradient.

# %% tags=["parameters"]
n_rows = 2000  # to make from MAGIC's teacher; the paper's three sizes are in chapter 13
epochs = 100
n_runs = 5  # of KT-GAN on that teacher, each with its own seed
scaled = False  # whether the teacher scales its inputs
seed = 0

# %%
from itertools import chain, islice

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.papers import kt_gan_networks
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, say, show_source, table
from xai_lib.show import diagrams, plots
from xai_lib.studies import recorded, toy
from xai_lib.studies.teacher_cache import shared_experiment
from xai_lib.studies.transfer import paper_tree

# %%
figure(
    diagrams.lanes(
        {
            "Ask": [
                "Take a table: random at first, then the generator's",
                "The teacher labels each row",
                "Mark 1 if that is the wanted class, or else 0",
            ],
            "Learn": [
                "The discriminator learns to predict the marks",
                "The generator learns to please it",
                "The generator makes a new table",
            ],
        },
        loop="each epoch",
    ),
    "KT-GAN for one class, as we read it.",
    alt="A loop of two lanes. The teacher marks a table; a discriminator learns the marks, and a "
    "generator learns from the discriminator and makes the next table.",
)

# %% [markdown]
# ## One step by hand
#
# Write $f$ for the teacher, and $c$ for the wanted class. A row $x_i$ gets a binary target, which
# we call its *mark*: $y_i = 1$ if $f(x_i) = c$, and otherwise 0. The paper's equation 1 is the
# cross-entropy of {eq}`cross-entropy` over $N$ rows:
#
# $$\begin{aligned}
# L_D &= -\frac1N \sum_i \bigl[ \, y_i \log p_i \\
# &\quad + (1 - y_i) \log (1 - p_i) \bigr]
# \end{aligned}$$ (discriminator-loss)
#
# where $p_i$ is the chance of a 1. The paper does not say where $p_i$ comes from, and a mark alone
# has no gradient. We read it as the output of a discriminator, $p_i = D(x_i)$, which learns to
# predict the marks.
#
# The generator $G$ turns a vector of random noise $z_i$ into a row. It wants every mark to be 1, so
# its loss is the same with all $y_i = 1$:
#
# $$L_G = -\frac1N \sum_i \log D(G(z_i))$$ (generator-loss)
#
# Each step of training moves $D$ to lower $L_D$, and then $G$ to lower $L_G$. The rows that $D$
# learns from are the generator's latest table and the first, random one.

# %%
step = pd.DataFrame({"mark": [1, 1, 0, 0], "p": [0.9, 0.5, 0.5, 0.2]})
step["discriminator's loss"] = -np.log(np.where(step["mark"], step["p"], 1 - step["p"]))
step["generator's loss"] = -np.log(step["p"])
table(step, "Four rows. The generator is trained to make every mark 1.", index=False)

# %% tags=["hide-input"]
echo = [{"weights": np.full((1, 1), 0.5, "f4"), "bias": np.full(1, 0.5, "f4")}]  # log-odds = input
inputs = np.log(step[["p"]] / (1 - step[["p"]])).to_numpy("float32")
library = [
    kt_gan_networks.match_loss(echo, inputs, marks)
    for marks in (step["mark"].to_numpy("f4"), np.ones(4, "f4"))
]
finding(
    np.allclose(library, step.iloc[:, 2:].mean()),
    f"The last two columns average {library[0]:.3f} and {library[1]:.3f}, as in the library.",
)

# %% [markdown]
# The last row is easy for the discriminator and costly for the generator, which will move it
# towards where $p$ is higher. Here is one step of both, in JAX.

# %%
show_source(kt_gan_networks.train_step)

# %% [markdown]
# ## On a teacher that we can see
#
# Our toy teacher has two features, so we can tint the plane by its answers. The method sees none of
# this: it gets the teacher's `predict` and a **data card** of bounds.

# %%
teacher = toy.toy_teacher(np.random.default_rng(seed))
tables = {}
card = xai.DataCard.from_bounds(toy.BOUNDS)


def remember(label, round, rows):
    tables[round - 1, label] = rows


toy_run = xai.kt_gan(teacher, card, 2000, epochs=epochs, random_state=seed, watch=remember)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 3, figsize=(6.6, 2.7), sharey=True)
for ax, epoch in zip(axes, [0, epochs // 10, epochs], strict=True):
    plots.regions(ax, teacher.predict, toy.BOUNDS, toy.CLASSES)
    rows = pd.concat({label: tables[epoch, label][:200] for label in toy.CLASSES})
    wanted = rows.index.get_level_values(0)
    plots.points(ax, rows, wanted, toy.CLASSES, s=8 + epoch / 2, clip_on=False)
    ax.set_title(f"After {epoch} epochs", pad=9)
    ax.set_xticks([0, 5, 10])
    ax.label_outer()
plots.legend_above(fig, axes[0], markerscale=2)
figure(
    fig,
    "The tint is the teacher's answer, and each mark has the colour of the class it was made for.",
    alt="At first the marks are everywhere. At the end each class has gathered deep in its own "
    "tint.",
)

# %% [markdown]
# The rows do reach the right side, and then they keep going. Nothing in the loss rewards variety,
# or nearness to the border. The safest place is wherever the discriminator is surest: here, a
# corner. When a generator's outputs shrink to one clump or a few, it is called **mode collapse**.
#
# ## On MAGIC
#
# The paper used the `ctgan` library. We rebuild its generator, add a discriminator of our own, keep
# the paper's number of epochs, and make fewer rows. Training does not always succeed, so we run it
# several times. We say that a run *works* if the teacher agrees with nine in ten of its labels.
# First we look at a run that works, and then at how many do not.

# %%
experiment = shared_experiment(xai.load_paper_set("magic"), scaled, seed)
attempts = (
    xai.kt_gan(experiment.teacher, experiment.card, n_rows, epochs=epochs, random_state=seed + i)
    for i in range(5 * n_runs)
)
runs = list(islice(attempts, n_runs))
working = next((run for run in chain(runs, attempts) if run.agreement >= 0.9), runs[0])
history = working.history.assign(epoch=working.history["round"] - 1)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 3, figsize=(6.6, 2.6))
panels = {
    "loss": "generator's loss",
    "discriminator_loss": "discriminator's loss",
    "agreement": "share of rows marked 1",
}
for ax, (column, label) in zip(axes, panels.items(), strict=True):
    for (name, curve), line in zip(history.groupby("class"), ["-", "--"], strict=True):
        ax.plot(curve["epoch"], curve[column], line, label=f"class {name}")
    ax.set(xlabel="epoch", ylabel=label, ylim=(0, None))
plots.legend_above(fig, axes[0])
figure(
    fig,
    f"Training on MAGIC, live, with {n_rows:,} rows: the first run that works.",
    alt="Three plots against the epoch, with a line for each class.",
)

# %%
tree = xai.Tree.from_sklearn(experiment.real_tree)
small = xai.Tree.from_sklearn(paper_tree(seed).fit(working.X, working.y))

# %% tags=["hide-input"]
real = experiment.X_train
pair = [real.columns.drop(small.root_feature, errors="ignore")[0], small.root_feature or "fAlpha"]
fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 3), sharex=True, sharey=True)
plots.points(left, real[pair][:n_rows], experiment.y_train[:n_rows], ["g", "h"], s=6, alpha=0.6)
plots.points(right, working.X[pair], working.y, ["g", "h"], s=6, alpha=0.6)
left.set(title="Real rows", xlabel=pair[0], ylabel=pair[1])
right.set(title="KT-GAN's rows", xlabel=pair[0])
plots.legend_above(fig, left, markerscale=2.5)
figure(
    fig,
    "Two of MAGIC's ten features. The one that goes up parts KT-GAN's classes best.",
    alt="Real rows of both classes overlap. KT-GAN's form two separate clumps.",
)

# %%
finding(
    working.agreement >= 0.9 and small.n_leaves < 10,
    f"""This run works. After {working.queries:,} questions, the teacher agrees with
    {working.agreement:.0%} of the labels. But the classes end so far apart that a tree of
    {small.n_leaves} leaves sorts them perfectly, where the real rows need {tree.n_leaves:,}. Such
    rows cannot say where the border runs.""",
)

# %% [markdown]
# ## How often does it fail?
#
# A generator can settle where the teacher never gives its class. Every mark in its own table is
# then 0, and nothing near its rows shows it the way out. Beside our live runs we set the **recorded
# runs** of [the sweep](../docs/sweep.md), on MAGIC at the paper's sizes, with a new teacher for
# each seed.

# %% tags=["hide-input"]
on_record = recorded.results().query("dataset == 'magic' and method == 'kt_gan'")
agreements = {f"live, {n_rows:,} rows": pd.Series([run.agreement for run in runs])}
for size, of_size in on_record.groupby("size"):
    agreements[f"recorded, {size * of_size['rows'].max():,.0f} rows"] = of_size["agreement"]
failures = pd.DataFrame(
    {
        "runs": name,
        "tried": len(shares),
        "failed": (shares < 0.9).sum(),
        "lowest agreement": shares.min(),
    }
    for name, shares in agreements.items()
)
table(failures, "Runs of KT-GAN in which the teacher rejects over a tenth of the labels.", 2, False)
failed = failures["failed"]
tried = failures["tried"]
finding(
    0 < failed[1:].sum() < tried[1:].sum() / 2,
    f"""At this small size, {failed[0]} of {tried[0]} runs failed. At the paper's sizes, where an
    epoch has more steps, {failed[1:].sum()} of {tried[1:].sum()} did. That is a fault of our
    version, which the authors' need not share. The next chapters keep the failed runs, since a user
    would get them too.""",
)

# %% [markdown]
# ## Strengths and limits
#
# KT-GAN needs only the teacher's answers, and asks about one table in each epoch. Once trained, it
# makes more rows for nothing. But its training can fail, and when it succeeds it collapses, since
# nothing in either loss rewards variety or likeness to real rows.
#
# ## Further reading
#
# {cite:t}`metz2017` show mode collapse on toy data, and one cure. Data-free distillation works
# better when the teacher can be opened: {cite:t}`chen2019` train a generator through the teacher's
# own gradients, and {cite:t}`nayak2019` make inputs to suit its last layer's weights.
#
# ## Summary
#
# A generator can be trained on a black box's answers, through a discriminator that imitates them.
# Asked only for rows of the right class, it gives only the easiest ones. The paper's text leaves
# more open here than anywhere else, so this chapter leans most on [our readings](../readings.md).

# %%
quiz(
    "An ordinary GAN's rows look like real data. What does it have that KT-GAN lacks?",
    right=(
        "Real rows to compare with",
        "Its discriminator learns real against made, not class against class.",
    ),
    wrong={
        "A larger generator": "No size of network can aim at data that the loss never mentions.",
        "More epochs": "More training drives the rows further from the border.",
    },
)
quiz(
    "Why does KT-GAN need a discriminator, when it has the teacher?",
    right=("To supply a gradient", "The teacher's yes or no does not say which way to move a row."),
    wrong={
        "To tell real rows from made ones": "It never sees a real row.",
        "To correct the teacher's mistakes": "The teacher's answers are its only truth.",
    },
)
quiz(
    "The teacher agrees with every label of a generator's rows. What does that show?",
    right=("The rows lie on the right side", "One row for each class, repeated, would do as well."),
    wrong={
        "The rows are realistic": "The teacher labels absurd rows too.",
        "The rows trace the teacher's border": "The safest rows are far from it.",
    },
)
quiz(
    "Where does the generator's loss send its rows?",
    right=("Where the discriminator is surest", "That is where minus the logarithm is least."),
    wrong={
        "To the middle of the real class": "Nothing tells it where that is.",
        "Evenly over the class's region": "Nothing rewards variety.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "calculate", "easy", "3min"]
# A discriminator that knows nothing says $p = 0.5$ for every row. What is its loss? Call it
# `ignorant`, and find it in the middle panel above.

# %% tags=["solution"]
ignorant = np.log(2)

# %% tags=["check"]
check(ignorant, -np.log(0.5), "Equation 1 uses the natural logarithm, and the marks do not matter.")

# %% [markdown] tags=["exercise", "calculate", "easy", "3min"]
# Work out the number of rows that the teacher is asked about from `n_rows` and `epochs` alone. Call
# it `n_queries`.

# %% tags=["solution"]
say("The teacher marks the first random table, and then one table after each epoch.")
n_queries = n_rows * (epochs + 1)

# %% tags=["check"]
check(n_queries, working.queries, "Do not forget the first, random table.")

# %% [markdown] tags=["exercise", "build", "easy", "15min"]
# Measure mode collapse. Write `share_covered(real, made, radius)`: the share of the real rows that
# have a made row within a straight-line distance of `radius`, that distance included. Both tables
# are lists of rows.


# %% tags=["solution"]
def share_covered(real, made, radius):
    distances = np.linalg.norm(np.array(real)[:, None] - np.array(made), axis=2)
    return np.mean(distances.min(axis=1) <= radius)


# %% tags=["check"]
check_function(
    share_covered,
    case(
        [[0], [5], [10], [15]],
        [[0], [0], [0]],
        1,
        gives=1 / 4,
        hint="Take a share of the real rows.",
    ),
    case([[0, 0], [9, 9]], [[3, 4]], 5, gives=1 / 2, hint="A distance equal to the radius counts."),
    case(
        [[0], [10]], [[1], [9], [99]], 2, gives=1, hint="Each real row needs one made row near it."
    ),
)

# %% [markdown] tags=["exercise", "prove", "medium", "15min"]
# Hold the discriminator fixed. Show that no generator has a lower loss {eq}`generator-loss` than
# one that ignores its noise and always makes the same row. Which row? What does that say about mode
# collapse?

# %% [markdown] tags=["solution"]
# Let $x^*$ be a row in the bounds where $D$ is highest. Every term $-\log D(G(z_i))$ is at least
# $-\log D(x^*)$, so their mean is too, and the generator that always makes $x^*$ attains it.
# Collapse is thus a minimum of this loss, and no accident of training. In an ordinary GAN the
# discriminator would learn that rows at $x^*$ are made ones. Here it learns that they are of the
# right class, and nothing pushes back.
