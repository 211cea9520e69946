# %% [markdown]
# # From neurons to a tree
#
# We have a network whose neurons look like patients, and a learner that turns patients into a tree.
# The paper's idea takes one line: give the *neurons* to the learner. It reports a tree of four or
# five nodes, where the real patients need eighteen.
#
# Reading rules out of a trained network became a field of its own, *rule extraction*.
# {cite:t}`andrews1995` call a method *decompositional* if it opens the network, as this one does,
# and *pedagogical* if it only asks it questions. Either way, a readable model that stands in for
# the whole network is now called a **global surrogate**.

# %% [markdown] tags=["aims"]
# **You will learn** three ways to couple a network to a tree learner, and why the paper's way gives
# small trees.
#
# **You need** [the growing network](06_a_network_that_grows.ipynb) and
# [ASSISTANT](07_assistant.ipynb).

# %% tags=["parameters"]
data = "cleveland"  # the substitute for the paper's patients; or wisconsin, lymphography, synthetic
splits = 10
rate = 0.2
intervals = 5
seed = 0

# %%
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, ledger, say, show_source, table
from xai_lib.show import colours, diagrams, plots
from xai_lib.studies import bypass, neurons

# %% [markdown]
# ## Three couplings
#
# A tree learner needs rows and labels. The paper names three places to get them. Write $f$ for the
# network, $w_i$ for its neurons and $c_i$ for their classes. Its own choice is
#
# $$D_\text{neurons} = \{ (w_i, \, c_i) \}$$ (from-neurons)
#
# The second takes the training rows $x_i$, with the network's answers as their labels:
#
# $$D_\text{relabelled} = \{ (x_i, \, f(x_i)) \}$$ (relabelled)
#
# The third does the same with rows $u_i$ drawn at random, for us evenly between each column's
# extremes:
#
# $$D_\text{artificial} = \{ (u_i, \, f(u_i)) \}$$ (artificial)
#
# Each surrogate is then ASSISTANT's tree of one of these sets. The paper compares the first with a
# tree from the examples and their true labels, $\{(x_i, y_i)\}$, which knows nothing of the
# network.

# %%
figure(
    diagrams.lanes(
        {
            "Neurons": ["Take each neuron as a row", "Keep its class", "ASSISTANT"],
            "Relabelled": ["Take the training rows", "Ask the network for labels", "ASSISTANT"],
            "Artificial": ["Draw random rows", "Ask the network for labels", "ASSISTANT"],
            "Examples": ["Take the training rows", "Keep their true labels", "ASSISTANT"],
        }
    ),
    "Three couplings and the reference.",
    alt="Four lanes lead to ASSISTANT: from neurons, from relabelled rows, from artificial rows, "
    "and from the original examples.",
)
show_source(xai.tree_from_neurons)

# %% [markdown]
# ## The paper's protocol
#
# Divide 112 patients into 80 and 32, ten times. Each time, grow a network on the 80, then one tree
# from its neurons and one from the same 80 examples. The paper lists pruning among ASSISTANT's
# features but gives no settings, so our verdicts are for unpruned trees. **All our results here are
# on substitute data.**

# %%
names = dict.fromkeys([data, *bypass.SUBSTITUTES])
trials = {name: neurons.trials(name, splits, seed, rate, intervals) for name in names}
ours = neurons.tree_sizes(trials[data])
printed = neurons.printed_table(2)

# %% tags=["hide-input"]
both = {
    "The paper's Table 2": neurons.with_summary(printed).drop("σ"),
    f"Ours, on {bypass.SUBSTITUTES[data]}": neurons.with_summary(ours),
}
for whose, sizes in both.items():
    headings = [(f"from {name.split()[0]}", name.split()[1]) for name in sizes]
    sizes = sizes.drop("σ", errors="ignore").set_axis(pd.MultiIndex.from_tuples(headings), axis=1)
    table(sizes, f"{whose}: the size of each tree.")

# %% [markdown]
# The paper's Figures 2 and 3 showed the two trees of split 2. Our copy lacks them, so here are
# ours.

# %%
shown = trials[data][min(2, splits - 1)]
figure(
    shown.from_neurons,
    f"Our Figure 2, on substitute data: the tree from neurons, with {shown.from_neurons.n_nodes} "
    "nodes. Each “row” is a neuron.",
)
figure(
    shown.from_examples,
    f"Our Figure 3, on substitute data: the tree from examples, with {shown.from_examples.n_nodes} "
    "nodes.",
)

# %% tags=["hide-input"]
key = {
    "age": "in years",
    "sex": "1 male, 0 female",
    "cp": "chest pain: 1 typical angina, 2 atypical, 3 not angina, 4 none",
    "trestbps": "blood pressure at rest, in mm Hg",
    "chol": "cholesterol, in mg/dl",
    "fbs": "is the fasting blood sugar above 120 mg/dl?",
    "restecg": "ECG at rest: 0 normal, 1 an abnormal ST-T wave, 2 a thickened left ventricle",
    "thalach": "the highest heart rate in exercise",
    "exang": "does exercise bring on angina?",
    "oldpeak": "how far exercise lowers the ECG's ST segment",
    "slope": "that segment's slope in exercise: 1 up, 2 flat, 3 down",
    "ca": "how many major vessels show up in fluoroscopy, 0 to 3",
    "thal": "thallium scan: 3 normal, 6 a fixed defect, 7 a reversible one",
}
if data == "cleveland":
    table(pd.Series(key, name="meaning").rename_axis("column"), "A key to Cleveland's columns.")
literal = shown.learner.fit(shown.X_train, shown.network.predict(shown.X_train)).tree_
finding(
    shown.from_neurons.root.n_rows == len(shown.network.prototypes_)
    and str(literal) == str(shown.trees["relabelled"]),
    """As the equations say, the first tree's rows are the neurons, and the library's relabelled
    tree is ASSISTANT's on the network's answers.""",
)

# %% [markdown]
# ## Does the saving carry over?
#
# One substitute could mislead, so we try Cleveland, lymphography, Wisconsin and one more. Recall
# from chapter 6 that the network learns most on Wisconsin, and next to nothing on Cleveland. The
# fourth table is synthetic: it has the paper's 14 numbers and 16 flags, and a short rule that we
# planted, with a little noise. We also try the other reading, in which the paper did prune.

# %%
sizes = {"the paper": printed} | {name: neurons.tree_sizes(runs) for name, runs in trials.items()}
for name in bypass.SUBSTITUTES:
    pruned = neurons.trials(name, splits, seed, rate, intervals, prune=True)
    sizes[f"{name}, pruned"] = neurons.tree_sizes(pruned)
ratios = pd.Series(
    {
        name: size["examples nodes"].mean() / size["neurons nodes"].mean()
        for name, size in sizes.items()
    }
)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3.9), sharex=True, sharey=True)
for ax, source in zip(axes, ["examples", "neurons"], strict=True):
    nodes = pd.DataFrame({name: size[f"{source} nodes"] for name, size in sizes.items()})
    plots.dots(ax, nodes, "nodes", {"the paper": colours.RED})
    ax.set(title=f"From {source}", xlim=(0, None))
figure(
    fig,
    "Each dot is one split. All rows but the first are substitute data.",
    alt="Trees from neurons are smaller for the paper and the three real tables, but not for the "
    "synthetic one.",
)

# %%
finding(
    ratios[["cleveland", "lymphography", "wisconsin"]].min() > 1.3 and ratios["synthetic"] < 1.5,
    f"""In the paper, trees from examples are {ratios["the paper"]:.1f} times as large as trees from
    neurons. On our substitutes the ratio is {ratios["cleveland"]:.1f} for Cleveland,
    {ratios["lymphography"]:.1f} for lymphography and {ratios["wisconsin"]:.1f} for Wisconsin, so
    the smaller tree does appear. On the synthetic table it is {ratios["synthetic"]:.1f}: where a
    short rule fits the examples, there is nothing to save. With pruning, Cleveland's ratio is
    {ratios["cleveland, pruned"]:.1f}. All this is on one draw of patients from each table, so the
    verdict waits for the next chapter, which tries many.""",
)

# %% [markdown]
# Why are they smaller? On noisy data an unpruned tree grows with its rows, and there are fewer
# neurons than examples. As a control, we grow a tree on equally few *random* examples.

# %%
control_sizes = []
for trial in trials[data]:
    n_neurons = len(trial.network.prototype_classes_)
    tree = xai.tree_from_examples(
        trial.X_train[:n_neurons], trial.y_train[:n_neurons], trial.learner
    )
    control_sizes.append(tree.n_nodes)

# %%
finding(
    np.mean(control_sizes) < 1.2 * ours["neurons nodes"].mean(),
    f"""Those trees have {np.mean(control_sizes):.1f} nodes on average, against
    {ours["neurons nodes"].mean():.1f} from the neurons. On this substitute, the saving comes from
    having few rows, and not from their being neurons.""",
)

# %% [markdown]
# ## The work of one classification
#
# The paper also counts operations, for a network of 16 neurons with 30 weights each. We count them
# as they happen.

# %%
rng = np.random.default_rng(seed)
work = Counter()
least = np.inf
patient = rng.random(30)
for neuron in rng.random((16, 30)):
    square = 0
    for weight, value in zip(neuron, patient, strict=True):
        square += (weight - value) ** 2
        work.update(["subtractions", "multiplications", "additions"])
    least = min(least, square)
    work.update(["comparisons"])
depths = [trial.from_neurons.depth for trial in trials[data]]

# %%
table(pd.Series(work).to_frame("the network").T, "Operations for one patient.")
say(f"""A tree needs one comparison for each question on its path, and no arithmetic. On the
    substitute data, the longest path in a tree from neurons has a median of {np.median(depths):g}
    questions. A person can do that at a bedside.""")

# %% [markdown]
# ## Ours beside the paper's
#
# The sizes of the paper's trees belong to its patients, so ours are context.


# %% tags=["hide-input"]
def means(rows, prefix):
    return {
        f"{prefix}-{column.lower().replace(' ', '-')}-mean": rows[column].mean() for column in rows
    }


ledger(
    {
        "1992-two-comparisons": np.median(depths),
        "1992-neuron-tree-nodes": ours["neurons nodes"].mean(),
        "1992-neuron-tree-leaves": ours["neurons leaves"].mean(),
        "1992-example-tree-nodes": ours["examples nodes"].mean(),
        "1992-example-tree-leaves": ours["examples leaves"].mean(),
    },
    substitute=bypass.SUBSTITUTES[data],
)
ledger(means(ours, "1992-t2"), bypass.SUBSTITUTES[data], folded="The means of Table 2")
binary = sum(
    (printed[f"{source} nodes"] == 2 * printed[f"{source} leaves"] - 1).sum()
    for source in ("examples", "neurons")
)
ledger(
    {"1992-operations": work["subtractions"], "1992-comparisons": work["comparisons"]}
    | {"1992-sum-t2-binary": binary}
    | means(printed, "1992-sum-t2"),
    folded="The paper's own arithmetic",
)

# %% [markdown]
# ## Strengths and limits
#
# The tree from neurons needs no data and no question to the network, and it is small. But it works
# only for a network whose neurons are points in the data's own space. And it tells the learner
# where the neurons are, but not how the network decides between them.
#
# ## Further reading
#
# The two couplings that the paper passed over had the longer future. TREPAN {cite}`craven1995`
# draws artificial rows afresh at each node. {cite:t}`domingos1997` relabels both real and
# artificial rows to copy an ensemble, and {cite:t}`bastani2017` draw them from a fitted model of
# the data.
#
# ## Summary
#
# Neurons give smaller trees than examples do, on our three real substitutes. But a small tree is
# easy to get: a single leaf is smaller still. An explanation must also be *true of the network*,
# and our copy of the paper ends before it gets there.

# %%
quiz(
    "A tree from neurons classifies every neuron correctly. Must it agree with the network?",
    right=(
        "Only at the neurons",
        "Between them the network measures distance, and the tree does not.",
    ),
    wrong={
        "Yes, the neurons are the whole network": "The nearest-neuron rule is part of it too.",
        "Yes, on the training rows": "Most training rows are not neurons.",
    },
)
quiz(
    "Which coupling works for a network whose inside you cannot see, if you have its rows?",
    right=("Relabelled rows", "It needs only the network's answers."),
    wrong={
        "Neurons": "Those are the inside of the network.",
        "The tree from examples": "That never consults the network, so it is no coupling.",
    },
)
quiz(
    "A tree from 15 random examples is as small as the tree from 15 neurons. What does "
    "that suggest?",
    right=("Few rows make a small tree", "The control gets the saving with no network at all."),
    wrong={
        "The neurons are random examples": "Trees of one size can come from very different rows.",
        "The two trees are equally faithful": "Size says nothing of fidelity.",
    },
)
quiz(
    "Could the same trick explain a network of weighted sums, with its weights as rows?",
    right=(
        "No, they are not cases",
        "These neurons are points among the data, and each has a class.",
    ),
    wrong={
        "Yes, there is a weight for each feature": (
            "A weight is a slope, and not a value of its feature."
        ),
        "Yes, after scaling them": "No scaling gives a hidden unit a class.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Use `xai.tree_from_relabelled` on the network and the training rows of `shown`. Call its number of
# nodes `n_relabelled`. Which of the two trees above is it nearer to in size?

# %% tags=["solution"]
relabelled = xai.tree_from_relabelled(shown.network, shown.X_train, shown.learner)
say(f"It has {relabelled.n_nodes}. It is grown from as many rows as the tree from examples.")
n_relabelled = relabelled.n_nodes

# %% tags=["check"]
check(n_relabelled, shown.trees["relabelled"].n_nodes, "Pass shown.learner as the learner.")

# %% [markdown] tags=["exercise", "explore", "medium", "10min"]
# Rerun the chapter with `intervals` set to 2. What happens to the NULL leaves of the synthetic
# table's trees, and why? (Set `data` to `synthetic` to see them in Table 2.)

# %% [markdown] tags=["solution"]
# They vanish. A NULL leaf needs a third value besides the two that the test tells apart. With two
# intervals every number, like every flag, has only two.

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# The tree from neurons never hears where the network's borders are. Give it some. Write
# `border_rows(places, classes)`, where each place is a list of coordinates. For each neuron in
# turn, find the nearest neuron *of another class* in a straight line, and make a row 45% of the way
# to it. Give the list of these rows, which is empty if there is only one class.


# %% tags=["solution"]
def border_rows(places, classes):
    places = np.array(places)
    classes = np.array(classes)
    rows = []
    for place, label in zip(places, classes, strict=True):
        rivals = places[classes != label]
        if len(rivals):
            nearest = rivals[np.linalg.norm(rivals - place, axis=1).argmin()]
            rows.append(place + 0.45 * (nearest - place))
    return rows


# %% tags=["check"]
check_function(
    border_rows,
    case([[0, 0], [20, 40]], list("ab"), gives=[[9, 18], [11, 22]], hint="Start from each neuron."),
    case(
        [[0], [10], [30]],
        list("aab"),
        gives=[[13.5], [19], [21]],
        hint="Skip neurons of the same class.",
    ),
    case(
        [[0, 0], [20, 20], [30, 0]],
        list("abb"),
        gives=[[9, 9], [11, 11], [16.5, 0]],
        hint="Measure in a straight line.",
    ),
    case([[0], [5]], list("aa"), gives=[], hint="One class has no border."),
)

# %% [markdown] tags=["exercise", "criticise", "easy", "10min"]
# A report says: "In each of ten splits we grew a pruned tree from the neurons, and an unpruned one
# from the patients. The smallest tree from neurons has 3 nodes, against a mean of 19 from patients.
# The network thus makes the diagnosis six times simpler." Find three faults.

# %% [markdown] tags=["solution"]
# Only one side was pruned, so the saving may be the pruning's. The best of ten is set against a
# mean of ten, where both should be means, with their spread. And a size says nothing of whether the
# tree still gives the diagnosis, or the network's answer: one leaf would be nineteen times simpler.
