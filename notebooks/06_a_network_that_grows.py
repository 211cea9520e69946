# %% [markdown]
# # A network that grows
#
# In 1992 Matija Drobnič, Viljem Križman and Borut Korenjak {cite}`drobnic1992` had a neural network
# that classified heart patients, and no way to say how. Their answer was to let a decision tree
# explain it. Before the explanation we need the thing to be explained: a network that starts with
# one neuron, and adds more when it must.
#
# They adapted it from Kohonen's learning rule, in which the neuron nearest to an example moves
# towards it. In his *learning vector quantisation*, or LVQ, a fixed set of neurons carry classes,
# and a nearest neuron of the wrong class is pushed away {cite}`kohonen1990`. This network adds a
# neuron instead. If nothing moved, it would be one pass of Hart's *condensed nearest neighbour*
# rule {cite}`hart1968`.

# %% [markdown] tags=["aims"]
# **You will learn** how a **growing network** learns in one pass, what its neurons are, and how
# much its size depends on chance.
#
# **You need** the distance between two points.

# %% tags=["parameters"]
data = "cleveland"  # the substitute for the paper's patients; or wisconsin, lymphography, synthetic
splits = 10
rate = 0.2  # how far a neuron moves towards an example
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.papers.growing_network import learn
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, ledger, play, points, say, show_source, table
from xai_lib.show import colours, plots
from xai_lib.studies import bypass, neurons
from xai_lib.surrogate.measuring.intervals import half_width

# %% [markdown]
# ## Four examples by hand
#
# A neuron here is simply a point with a class. To classify a row $x$, find the nearest of the
# neurons $w_1, \dots, w_m$, and give its class:
#
# $$i^* = \arg\min_i \; \lVert x - w_i \rVert$$ (nearest-neuron)
#
# Here $\lVert x - w \rVert$ is the straight-line distance. To learn from an example $x$, find the
# nearest neuron in the same way. If its class is right, move it a little of the way, at the rate
# $\alpha$:
#
# $$w_{i^*} \leftarrow w_{i^*} + \alpha\,(x - w_{i^*})$$ (move-neuron)
#
# If its class is wrong, $x$ itself becomes a new neuron, $w_{m+1}$. Try it on a line.

# %%
line = {}
steps = []
for x, label in [(10, "red"), (20, "red"), (50, "blue"), (40, "blue")]:
    w = min(line, key=lambda neuron: abs(neuron - x), default=None)
    moves = w is not None and line[w] == label
    if moves:
        line[w + rate * (x - w)] = line.pop(w)
    else:
        line[x] = label
    now = ", ".join(f"{line[neuron]} at {neuron:g}" for neuron in sorted(line))
    steps.append([f"{label} at {x}", "move the nearest" if moves else "add a neuron", now])
library = xai.GrowingNetworkClassifier(rate).fit([[10], [20], [50], [40]], list("rrbb"))
table(pd.DataFrame(steps, columns=["example", "so we", "neurons"]), "One pass.", index=False)
finding(
    np.allclose(sorted(line), sorted(library.prototypes_["x0"])),
    "The library's network ends with its neurons in the same places.",
)

# %% [markdown]
# The library's loop is the same. (`rotate` belongs to a second reading of the paper, which we come
# to below.)

# %%
show_source(learn)

# %% [markdown]
# ## One example at a time
#
# In a plane, each neuron claims the region that is nearer to it than to any other. Our toy has one
# class inside a circle and one outside.

# %%
rng = np.random.default_rng(seed)
toy = pd.DataFrame(rng.uniform(-1, 1, (24, 2)), columns=["across", "up"])
toy.iloc[0] = [1, -1]  # with the largest values first, the columns' scales never change
side = np.where(np.hypot(toy["across"], toy["up"]) < 0.75, "inside", "outside")
stages = [xai.GrowingNetworkClassifier(rate).fit(toy[:n], side[:n]) for n in range(1, len(toy) + 1)]


# %% tags=["hide-input"]
def frame(n):
    network = stages[n - 1]
    classes = ["inside", "outside"]
    fig, ax = plt.subplots(figsize=(6.6, 3.9))
    plots.regions(ax, network.predict, {"across": (-1.1, 1.1), "up": (-1.1, 1.1)}, classes)
    plots.points(ax, toy[:n], side[:n], classes, s=22)
    labels = network.prototype_classes_
    large = {"s": 130, "edgecolors": colours.INK, "linewidths": 1.5, "label": None}
    plots.points(ax, network.prototypes_, labels, classes, **large)
    ax.scatter(*toy.iloc[n - 1], s=420, facecolors="none", edgecolors=colours.RED, linewidths=2)
    ax.set(aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    plots.legend_above(fig, ax, markerscale=1.6)
    grew = n == 1 or len(labels) > len(stages[n - 2].prototype_classes_)
    action = "It becomes a neuron" if grew else "The nearest neuron was right, and moves"
    return fig, f"Example {n} is {side[n - 1]}. {action}. Neurons: {len(labels)}."


play(
    map(frame, range(1, len(toy) + 1)),
    "Examples seen",
    "Small marks are examples, large ones are neurons, and the ring is the latest example. Neurons "
    "are added where the network was wrong.",
)

# %% [markdown]
# ## The paper's Table 1
#
# The paper has 112 patients after a bypass operation, each described by 14 numbers and 16 yes-or-no
# facts, in three classes. Ten times over, it grows a network on 80 of them. Each number is first
# divided by its column's largest value, so that no unit of measurement rules the distance.
#
# Those patients were never published, so **the rest of this page uses substitute data**. We can ask
# whether a finding carries over, but not whether its digits are right.

# %%
trials = neurons.trials(data, splits, seed, rate)
ours = neurons.neuron_counts(trials, data)
printed = neurons.printed_table(1)

# %%
say(f"""The substitute is {bypass.SUBSTITUTES[data]}. Classes 1, 2 and 3 are, in order:
    {"; ".join(" or ".join(members) or "none" for members in bypass.PAPER_CLASSES[data])}.""")
table(
    pd.concat(
        {"the paper": neurons.with_summary(printed), "ours": neurons.with_summary(ours)}, axis=1
    ).reindex([*range(max(splits, len(printed))), "mean", "σ"]),
    "Table 1: neurons of each class, for each split. Ours is on substitute data.",
)

# %% [markdown]
# The paper's Figure 1 showed one network. Our copy lacks it, so here is one of ours.

# %% tags=["hide-input"]
network = trials[min(2, splits - 1)].network
order = np.argsort(network.prototype_classes_, kind="stable")
weights = pd.DataFrame(network.schema_.encode(network.prototypes_), columns=network.schema_.names)
weights = (weights - weights.min()) / (weights.max() - weights.min())
weights = weights.fillna(0).iloc[order]
fig, ax = plt.subplots(figsize=(6.6, 1.4 + 0.19 * weights.shape[1]))
cells = ax.pcolormesh(weights.T, cmap="cividis")
sizes = pd.Series(network.prototype_classes_).value_counts().sort_index()
ax.vlines(sizes.cumsum()[:-1], 0, weights.shape[1], color=colours.RED, lw=2.5)
ax.set_xticks(sizes.cumsum() - sizes / 2, sizes.index)
ax.set_yticks(np.arange(weights.shape[1]) + 0.5, weights.columns, fontsize=9)
ax.set(xlabel="neurons, by class", ylabel="feature", ylim=(weights.shape[1], 0))
fig.colorbar(cells, label="from the feature's lowest to its highest", ticks=[0, 1])
figure(
    fig,
    f"Our Figure 1, on substitute data: a column for each of {len(weights)} neurons. Everything "
    "that the network knows is here, and it explains nothing.",
    alt="A mosaic of light and dark cells with no clear pattern.",
)

# %% [markdown]
# ## What decides the size?
#
# The network sees each row once, so their order matters. We keep one training set and shuffle it.
# We also vary the rate, and try another reading of the paper: its words "normalise vectors" and
# "rotated" may mean that every row is scaled to length 1.

# %%
trial = trials[0]
runs = []
settings = {f"rate {r:g}": (r, "columns") for r in sorted({0, rate, 0.5, 1})}
settings[f"rate {rate:g}, unit rows"] = (rate, "rows")
for shuffle in range(20):
    rows = rng.permutation(len(trial.X_train))
    for name, setting in settings.items():
        grown = xai.GrowingNetworkClassifier(*setting)
        grown.fit(trial.X_train.iloc[rows], trial.y_train.iloc[rows])
        score = grown.score(trial.X_test, trial.y_test)
        runs.append((shuffle, name, len(grown.prototype_classes_), score))
runs = pd.DataFrame(runs, columns=["shuffle", "setting", "neurons", "accuracy"])
runs = runs.pivot(index="shuffle", columns="setting")

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 2.9), sharey=True)
plots.dots(left, runs["neurons"][list(settings)], "neurons")
plots.dots(right, runs["accuracy"][list(settings)], "accuracy on test rows")
baseline = (trial.y_test == trial.y_train.mode()[0]).mean()
right.axvline(baseline, color=colours.GREY, ls="--", lw=1.2, label="majority class")
plots.legend_above(fig, right)
figure(
    fig,
    "Each dot is one order of the same rows, and the stroke is their mean. Substitute data.",
    alt="For every setting, the dots spread more widely than the settings' means differ.",
)

# %%
by_order = runs["neurons"][f"rate {rate:g}"]
by_setting = runs["neurons"].mean()
finding(
    np.ptp(by_order) > np.ptp(by_setting),
    f"""The order of the rows alone moves the size from {by_order.min():.0f} to {by_order.max():.0f}
    neurons. That is more than the settings do: their means lie between {by_setting.min():.0f} and
    {by_setting.max():.0f}. A neuron is added for each mistake made on the way, so the size depends
    on both the table and the order.""",
)

# %% [markdown]
# ## Does it learn?
#
# An explanation of a network that has learnt nothing is of little use. So before we grow any tree,
# we test the network alone on every table of patients that we have at hand. Each of fifty trials
# draws a fresh 112. The baseline is the **majority baseline**: always give the commonest class of
# the training rows.

# %%
accuracy = {
    name: neurons.network_accuracy(neurons.trials(name, 50, seed, rate, new_patients=True))
    for name in bypass.CANDIDATES
}
leads = pd.DataFrame(
    {name: scores["network"] - scores["majority class"] for name, scores in accuracy.items()}
)

# %% tags=["hide-input"]
lead = leads.mean()
margin = leads.apply(half_width)
means = pd.DataFrame({name: scores.mean() for name, scores in accuracy.items()}).T
means["lead, in points"] = lead.map(points) + " ± " + (100 * margin).map("{:.1f}".format)
table(means, "Mean accuracy on test rows, with a 95% interval for the lead. Substitute data.", 2)
finding(
    lead["cleveland"] < 0.04 and lead.idxmax() == "wisconsin",
    f"""On Cleveland's heart patients, the nearest that we have to the paper's, the network hardly
    learns: it is {points(lead["cleveland"])} points from the majority class. Keep that in mind for
    every Cleveland result in this part. It learns best on the Wisconsin table, by
    {points(lead["wisconsin"], 0)} points. For that reason alone we add Wisconsin as a substitute,
    and give our verdicts on both.""",
)

# %% [markdown]
# The Cleveland table is from {cite:t}`detrano1989`. Wisconsin's, by W. H. Wolberg, W. N. Street and
# O. L. Mangasarian, comes with scikit-learn. It has 30 measurements of the cell nuclei in a breast
# mass, and two classes.
#
# ## Ours beside the paper's
#
# The paper's counts of neurons describe its own patients. No other table can confirm or refute
# them, so ours stand beside them as context.

# %% tags=["hide-input"]
names = {column: column.replace(" ", "") for column in printed}


def summary(counts, prefix):
    means = {f"{prefix}-{names[column]}-mean": counts[column].mean() for column in counts}
    return means | {f"{prefix}-{names[column]}-sd": counts[column].std(ddof=0) for column in counts}


ledger(
    {"1992-about-15": ours["total"].mean()} | summary(ours, "1992-t1"),
    substitute=bypass.SUBSTITUTES[data],
    folded="Our counts beside the paper's",
)
adds_up = (printed.drop(columns="total").sum(axis=1) == printed["total"]).sum()
ledger(
    summary(printed, "1992-sum-t1")
    | {"1992-sum-t1-rows": adds_up, "1992-attributes": 14 + 16}
    | {"1992-split": 100 * neurons.N_TRAINING / bypass.N_PATIENTS},
    folded="The paper's own arithmetic",
)

# %% [markdown]
# ## Strengths and limits
#
# The network learns in one pass, has one setting, and keeps its knowledge in the units of the data.
# But its distance gives every column the same say, so useless columns drown useful ones. It also
# keeps every mistake, and so on noisy labels it grows without learning.
#
# ## Further reading
#
# {cite:t}`cover1967` bound the error of the nearest-neighbour rule, which this network approximates
# with fewer points. {cite:t}`kohonen1990` sets out both his self-organising map and LVQ.
#
# ## Summary
#
# The growing network is a short list of typical and of surprising examples. Its neurons live in the
# same space as the data, with the same names and units. That is the paper's opening: a neuron can
# be handed to a tree learner as if it were a patient.

# %%
quiz(
    "One class has nine tenths of the training rows. Will it have nine tenths of the neurons?",
    right=("Not necessarily", "Neurons count mistakes, and a common class may cause few."),
    wrong={
        "Yes, neurons are a sample of the rows": "They are the rows that the network got wrong.",
        "No, each class gets the same number": "Nothing in the algorithm balances the classes.",
    },
)
quiz(
    "The nearest neuron has the wrong class. What does the growing network do?",
    right=("It adds a neuron at the example", "The wrong one stays where it was."),
    wrong={
        "It pushes that neuron away": "That is Kohonen's LVQ, which never grows.",
        "It pulls the nearest neuron of the right class": (
            "Only the very nearest neuron ever moves."
        ),
    },
)
quiz(
    "Income is in pounds and age in years, and neither is scaled. What decides the nearest neuron?",
    right=("Almost only the income", "Its differences are thousands of times larger."),
    wrong={
        "Whichever predicts the class better": "The distance never looks at the classes.",
        "Both equally": "Each has one term in the sum, but the terms are far from equal.",
    },
)
quiz(
    "A tenth of the labels are random. What happens as the table grows?",
    right=(
        "The network keeps growing",
        "Each wrong label is a likely mistake, and so a new neuron.",
    ),
    wrong={
        "The noise averages out": "Only examples that agree with a neuron are averaged.",
        "The size levels off": (
            "With clean labels it would slow down. Noise never stops surprising it."
        ),
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "calculate", "easy", "5min"]
# By hand, at rate 0.5: the examples are red at 0, red at 8, blue at 10 and red at 9, in that order.
# List the places of the neurons, oldest first, as `places`.

# %% tags=["solution"]
# The first neuron moves to 4. Blue is new. The last example is nearest to blue, so it is new too.
places = [4, 10, 9]

# %% tags=["check"]
small = xai.GrowingNetworkClassifier(0.5).fit([[0], [8], [10], [9]], list("rrbr"))
check(places, small.prototypes_["x0"], "The nearest neuron moves only if its class is right.")

# %% [markdown] tags=["exercise", "explore", "medium", "10min"]
# Sort the training rows of `trial` by class, with a stable sort, and grow a network on them at the
# default rate. Guess its size first. Call the number of neurons `n_sorted`.

# %% tags=["solution"]
by_class = trial.y_train.sort_values(kind="stable")
in_blocks = xai.GrowingNetworkClassifier().fit(trial.X_train.loc[by_class.index], by_class)
say(f"It has {len(in_blocks.prototypes_)}. While only one class comes, one neuron is never wrong.")
n_sorted = len(in_blocks.prototypes_)

# %% tags=["check"]
rows = np.argsort(trial.y_train.to_numpy(), kind="stable")
expected = xai.GrowingNetworkClassifier().fit(trial.X_train.iloc[rows], trial.y_train.iloc[rows])
check(n_sorted, len(expected.prototypes_), "Put the features in the same order as the labels.")

# %% [markdown] tags=["exercise", "build", "medium", "20min"]
# Kohonen's *LVQ2* moves two neurons, and adds none. Take the nearest neuron and the second nearest.
# If the nearest has the wrong class and the second the right one, the example lies just over a
# border. Then move the second towards it by {eq}`move-neuron`, and the nearest away from it by the
# same rule with a minus sign. Otherwise do nothing. (We leave out his further test, that the two
# distances be similar.) Write `lvq2_step(places, classes, x, label, rate)`, which gives the new
# list of places. Each place, and `x`, is a list of coordinates.


# %% tags=["solution"]
def lvq2_step(places, classes, x, label, rate):
    places = np.array(places, dtype=float)
    nearest, second = np.linalg.norm(places - x, axis=1).argsort()[:2]
    if classes[nearest] != label and classes[second] == label:
        places[second] += rate * (x - places[second])
        places[nearest] -= rate * (x - places[nearest])
    return places


# %% tags=["check"]
check_function(
    lvq2_step,
    case(
        [[0, 0], [10, 0]],
        list("ab"),
        [4, 2],
        "b",
        0.5,
        gives=[[-2, -1], [7, 1]],
        hint="Pull the right one, and push the wrong one.",
    ),
    case([[0], [10]], list("ab"), [4], "a", 0.5, gives=[[0], [10]], hint="The nearest is right."),
    case(
        [[0], [3], [9]],
        list("aab"),
        [1],
        "b",
        0.5,
        gives=[[0], [3], [9]],
        hint="Both of the nearest two are wrong.",
    ),
    case(
        [[9], [0], [3]],
        list("aab"),
        [1],
        "b",
        0.25,
        gives=[[9], [-0.25], [2.5]],
        hint="Keep the neurons' order, and their fractions.",
    ),
)

# %% [markdown] tags=["exercise", "build", "medium", "20min"]
# Hart's *condensed nearest neighbour* rule moves nothing, but goes on until it is right. Keep the
# first row. Pass through the rows in order, and keep any that the nearest kept row gets wrong.
# Repeat until a whole pass adds none. Write `condense(rows, labels)`, which gives the positions of
# the kept rows in the order of their keeping. No two rows are the same.


# %% tags=["solution"]
def condense(rows, labels):
    rows = np.array(rows)
    kept = [0]
    n_before = 0
    while len(kept) > n_before:
        n_before = len(kept)
        for i, row in enumerate(rows):
            nearest = kept[np.linalg.norm(rows[kept] - row, axis=1).argmin()]
            if labels[nearest] != labels[i]:
                kept.append(i)
    return kept


# %% tags=["check"]
check_function(
    condense,
    case(
        [[0, 0], [1, 0], [9, 9], [8, 9]], list("aabb"), gives=[0, 2], hint="Keep only the mistakes."
    ),
    case(
        [[0], [6], [10]], list("aab"), gives=[0, 2, 1], hint="A new row can spoil an earlier one."
    ),
    case([[3], [1], [2]], list("aaa"), gives=[0], hint="With one class, the first row is enough."),
)

# %% [markdown] tags=["exercise", "prove", "medium", "15min"]
# A neuron starts at $x_0$, and is then moved by the examples $x_1, \dots, x_n$. Show from
# {eq}`move-neuron` that it ends at a weighted mean of them, and find the weights. At a rate of 0.2,
# how much do the last three examples weigh together?

# %% [markdown] tags=["solution"]
# One step gives $w_n = (1 - \alpha) \, w_{n-1} + \alpha \, x_n$. Put in the same formula for
# $w_{n-1}$, and so on down. Then $x_i$ has the weight $\alpha (1 - \alpha)^{n-i}$, and $x_0$ has
# $(1 - \alpha)^n$. Each step mixes with weights that add up to 1, so these do too. The last three
# weigh $1 - 0.8^3 = 0.488$. A neuron remembers mostly its latest examples, which is one reason why
# the order of the rows matters.
