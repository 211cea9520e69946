# %% [markdown]
# # ASSISTANT
#
# ID3 is flattered by questions with many answers, cannot use a measurement, and grows until it has
# explained the noise. **ASSISTANT**, from Ljubljana, is ID3 made fit for hospital records. It is
# the tree learner of the 1992 paper. Its makers, Cestnik, Kononenko and Bratko {cite}`cestnik1987`,
# met the same faults as the makers of CART and C4.5, and mended them in much the same ways.
#
# We had neither the program nor its 1987 description, so ours is a reconstruction from the features
# that it is known for. The [readings](../readings.md) list each choice.

# %% [markdown] tags=["aims"]
# **You will learn** five repairs to ID3: binary tests, intervals, unknown values, **pruning** and
# the **NULL leaf**.
#
# **You need** [ID3](03_growing_id3.ipynb) and [its faults](04_id3_against_cart.ipynb).

# %% tags=["parameters"]
splits = 30  # random divisions into 70% for training and 30% for testing
intervals = 5
seed = 0

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import recall_score
from sklearn.model_selection import ShuffleSplit

import xai_lib as xai
from xai_lib.papers.assistant import expected_error, post_prune
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, ledger, mean_and_spread, say, show_source, table
from xai_lib.show import colours, plots


def unpruned(X, y, **settings):
    return xai.AssistantClassifier(min_gain=0, prune=False, **settings).fit(X, y).tree_


# %% [markdown]
# ## Every question has two answers
#
# ASSISTANT never makes a branch for each value. It asks whether the value is in some subset, and
# picks the subset with the highest gain. For the rows $S$, a feature $j$ and a subset $V$ of its
# values, with the gain of {eq}`gain`, that is
#
# $$\max_{j,\,V} \; \mathrm{Gain}(S, \; x_j \in V)$$ (subset-test)
#
# The outlook has three values, so there are three ways.

# %%
weather, play = xai.load_dataset("play_tennis")
outlook = weather["outlook"]
gains = pd.Series(
    {
        " or ".join(pair): xai.information_gain(outlook.isin(pair), play)
        for pair in combinations(sorted(set(outlook)), 2)
    }
)

# %% tags=["hide-input"]
stump = unpruned(weather[["outlook"]], play, max_depth=1)
sides = stump.predict_proba(weather[["outlook"]])[:, 0]  # each side has a chance of its own
table(gains.to_frame("gain in bits").T, "Is the outlook one of these two?", digits=4)
figure(unpruned(weather, play, max_depth=2), "ASSISTANT's first two levels for tennis.")
finding(
    np.isclose(xai.information_gain(sides, play), gains.max()),
    "Given the outlook alone, the library picks the best of the three.",
)

# %% [markdown]
# Every question is now worth one bit at most. That lessens the bias towards many values, though
# they still get more tries: a column of $v$ values has $2^{v-1} - 1$ such splits. With two classes
# there is a short cut: sort the values by their share of one class, and try only the cuts in that
# order. With more classes we try every subset of up to twelve values, and beyond that improve a
# good start one value at a time.
#
# ## Numbers
#
# A number is asked whether it is above a threshold. The 1992 paper first cuts each number into five
# equal intervals, which leaves only four thresholds to choose from.

# %%
ages = pd.DataFrame({"age": [20, 30, 40, 44, 48, 55, 60, 70]})
ill = np.where(ages["age"] > 45, "ill", "well")
free = unpruned(ages, ill)
coarse = unpruned(ages, ill, intervals=intervals)
print(f"Free thresholds:\n{free}\n\n{intervals} intervals:\n{coarse}")

# %% [markdown]
# Intervals are a coarse ruler. Two patients in one interval can never be told apart.
#
# ## Unknown values
#
# Here are nine patients, and one of them was never given the test.

# %%
tests = pd.DataFrame({"test": ["high"] * 3 + ["low"] * 5 + [None]})
health = pd.Series(["ill"] * 4 + ["well"] * 4 + ["ill"], name="health")
table(pd.crosstab(tests["test"].fillna("unknown"), health), "Patients by test and health.")
shared = unpruned(tests, health)

# %% [markdown]
# In training we know that this patient was ill. Of the four ill patients who were tested, three
# were high, so three quarters of the patient go down that branch and one quarter down the other. In
# general, a row of class $c$ goes down the branch $b$ with the weight
#
# $$w_b = \frac{n_{bc}}{n_c}$$ (shared-row)
#
# where $n_c$ of the node's rows of that class have a known value, and $n_{bc}$ of those took $b$.
# While the test is being chosen, a row whose value is unknown adds nothing to its gain.

# %%
figure(shared, "A row may be divided between branches, which is why counts can be fractions.")
finding(
    np.isclose(shared.root.children[0].n_rows, 3 + 3 / 4),
    f"""In prediction the class is what we do not know. The patient is then divided as all the
    training rows were, and the leaves' answers are mixed in that proportion: ill with chance
    {shared.predict_proba(tests[-1:])[0, 0]:.3f}.""",
)

# %% [markdown]
# ## Pruning
#
# There are two times to say stop. *While growing*, ASSISTANT leaves a node alone if it has too few
# rows, if one class nearly fills it, or if the best gain is too small. *Afterwards*, it asks of
# each test whether it is likely to help on new rows. Take a leaf of $N$ rows, of which $n$ have its
# commonest class, in a problem of $k$ classes. Its training error is $(N - n) / N$. The estimate of
# Niblett and Bratko {cite}`niblett1986` pretends that one more row of each class has turned up, so
# a small leaf is never trusted much:
#
# $$E_\text{leaf} = \frac{N - n + k - 1}{N + k}$$ (niblett-bratko)
#
# A test sends $N_b$ of the rows down each branch $b$, whose subtree expects the error $E_b$:
#
# $$E_\text{test} = \sum_b \frac{N_b}{N} E_b$$ (backed-up-error)
#
# Working up from the leaves, a node becomes a leaf if $E_\text{leaf} \le E_\text{test}$, and passes
# on the smaller of the two.

# %%
show_source(expected_error, post_prune)

# %%
parent = np.array([6, 2])
children = np.array([[4, 1], [2, 1]])
as_test = sum(child.sum() * expected_error(child) for child in children) / parent.sum()

# %%
finding(
    np.isclose(expected_error(parent), (8 - 6 + 2 - 1) / (8 + 2))
    and expected_error(parent) < as_test,
    f"""Take {parent[0]} well and {parent[1]} ill patients. As a leaf they expect an error of
    {expected_error(parent):.3f}. A test that parts them into {children[0].tolist()} and
    {children[1].tolist()} gives leaves that expect {expected_error(children[0]):.3f} and
    {expected_error(children[1]):.3f}, or {as_test:.3f} when weighed by size. That is no better, so
    the test is pruned.""",
)

# %% [markdown]
# ## NULL leaves
#
# Deep in a tree, some values of a column may not occur at all. ASSISTANT does not pretend to know
# their side. It gives them a third branch, which ends in a NULL leaf. Once a number is cut into
# intervals, an empty interval can get one too.

# %%
fruit = pd.DataFrame(
    [("small", "red", "cherry")] * 3
    + [("small", "green", "grape")] * 2
    + [("large", "yellow", "melon")] * 3
    + [("large", "green", "melon")] * 2,
    columns=["size", "colour", "fruit"],
)
basket = unpruned(fruit[["size", "colour"]], fruit["fruit"])
figure(basket, "No small fruit was yellow, so that case gets a NULL leaf.")

# %% [markdown]
# Its answer comes from *naive Bayes*, which looks at each condition of the path separately, in the
# whole table. Let the whole table have $M_c$ rows of class $c$. For each feature $j$ on the path,
# $M_{jc}$ of them have a known value, and $m_{jc}$ meet the path's conditions on it. Then
#
# $$P(c) \propto (M_c + 1) \prod_j \frac{m_{jc} + 1}{M_{jc} + 2}$$ (naive-bayes)
#
# where $\propto$ means that the values are scaled to add up to 1. The added ones are Laplace's
# rule, which keeps a product from being zero. Here the conditions are *small* and *yellow*.

# %%
n = fruit["fruit"].value_counts().sort_index()
small = (fruit["size"] == "small").groupby(fruit["fruit"]).sum()
yellow = (fruit["colour"] == "yellow").groupby(fruit["fruit"]).sum()
bayes = pd.DataFrame(
    {"count + 1": n + 1, "small": (small + 1) / (n + 2), "yellow": (yellow + 1) / (n + 2)}
)
bayes["chance"] = bayes.prod(axis=1) / bayes.prod(axis=1).sum()
new_fruit = pd.DataFrame({"size": ["small"], "colour": ["yellow"]})

# %%
table(bayes, "Naive Bayes for a small yellow fruit.")
finding(
    np.allclose(basket.predict_proba(new_fruit)[0], bayes["chance"]),
    f"""The tree gives the same chances. NULL leaves are counted apart, as in the paper: this tree
    has {basket.n_nodes} nodes, {basket.n_leaves} leaves and {basket.n_null_leaves} NULL leaf.""",
)

# %% [markdown]
# ## On two tables from Ljubljana
#
# The notes that come with these tables give ASSISTANT-86's accuracy on them. We use our defaults:
# free thresholds, a least gain of 0.05 bits, and pruning afterwards. We chose that gain on other
# splits of these same tables, so our scores are a little optimistic. *Balanced* accuracy gives each
# class the same weight, so always naming the commonest one earns little.

# %%
learners = {
    "ASSISTANT": xai.AssistantClassifier(),
    "ASSISTANT, unpruned": xai.AssistantClassifier(min_gain=0, prune=False),
    "ID3": xai.ID3Classifier(),
    "majority class": xai.ID3Classifier(max_depth=0),
}
published = {"lymphography": 0.76, "breast_cancer": 0.78}
runs = []
for name in published:
    X, y = xai.load_dataset(name)
    divisions = ShuffleSplit(splits, test_size=0.3, random_state=seed).split(X)
    for split, (train, test) in enumerate(divisions):
        for learner, model in learners.items():
            tree = model.fit(X.iloc[train], y.iloc[train]).tree_
            truth = y.iloc[test]
            answers = tree.predict(X.iloc[test])
            balanced = recall_score(truth, answers, labels=truth.unique(), average="macro")
            runs.append((name, learner, split, (answers == truth).mean(), balanced, tree.n_leaves))
runs = pd.DataFrame(runs, columns=["table", "learner", "split", "accuracy", "balanced", "leaves"])
accuracy = runs.pivot(index=["table", "split"], columns="learner", values="accuracy")

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.8), sharey=True, sharex=True)
for ax, (name, value) in zip(axes, published.items(), strict=True):
    plots.dots(ax, accuracy.loc[name], "accuracy on test rows", {"majority class": colours.GREY})
    ax.axvline(value, color=colours.RED, ls="--", lw=1.4, label="published for ASSISTANT-86")
    ax.set_title(name.replace("_", " "))
plots.legend_above(fig, axes[0])
figure(
    fig,
    "Each dot is one split, and the stroke is their mean.",
    alt="On lymphography ASSISTANT's mean is near the published line. On breast cancer it is "
    "lower, and near the majority class.",
)
spread = {"accuracy": mean_and_spread, "balanced": mean_and_spread}
spread["leaves"] = lambda leaves: mean_and_spread(leaves, 1)
table(runs.groupby(["table", "learner"], sort=False).agg(spread), "Mean ± standard deviation.")

# %%
means = accuracy.groupby("table").mean()
lymph = means.loc["lymphography"]
breast = means.loc["breast_cancer"]
reached = (accuracy.loc["breast_cancer", "ASSISTANT"] >= published["breast_cancer"]).sum()
finding(
    lymph["ASSISTANT"] > lymph["majority class"] + 0.15
    and abs(breast["ASSISTANT"] - breast["majority class"]) < 0.03,
    f"""On lymphography the tree is far ahead of the majority class, with {lymph["ASSISTANT"]:.0%}
    against {lymph["majority class"]:.0%}. On breast cancer it is not: {breast["ASSISTANT"]:.0%}
    against {breast["majority class"]:.0%}. It reaches the published
    {published["breast_cancer"]:.0%} in {reached} of {splits} splits. We do not know the splits or
    the settings behind that figure, and our learner is a reconstruction, so the gap says little
    about the original program.""",
)

# %% [markdown]
# ## Ours beside the published figures

# %%
ledger(
    {
        "1992-assistant-lymphography": accuracy.loc["lymphography", "ASSISTANT"],
        "1992-assistant-breast-cancer": accuracy.loc["breast_cancer", "ASSISTANT"],
    }
)

# %% [markdown]
# ## Strengths and limits
#
# ASSISTANT takes a table as a hospital keeps it, with categories, numbers and gaps, and its pruning
# needs no held-out rows. But the estimate depends on the number of classes, even those that never
# reach the node. Stopping early misses columns that matter only together. And on a noisy table no
# tree may beat the majority class.
#
# ## Further reading
#
# {cite:t}`quinlan1987` gives three other ways to simplify a tree, reduced-error pruning among them.
# {cite:t}`esposito1997` compare the pruning methods, this one and chapter 4's included.
#
# ## Summary
#
# ASSISTANT keeps ID3's greedy recursion and its measure. It parts the values that it has seen in
# two, divides a row whose value is unknown, cuts back what the data cannot support, and marks the
# places where it had no data at all.

# %%
quiz(
    "A leaf holds a single training row, and there are two classes. What error does it expect?",
    right=("One third", "With one imagined row of each class, one row in three disagrees."),
    wrong={
        "None": "That is its error in training, which the estimate is there to distrust.",
        "One half": "That would be a leaf with no rows at all.",
    },
)
quiz(
    "At prediction, a patient's value for the test is unknown. Where does the patient go?",
    right=(
        "Down both branches, in parts",
        "The leaves' answers are mixed as the training rows were divided.",
    ),
    wrong={
        "Down the larger branch": "That would throw away the chance of the other.",
        "To a NULL leaf": "That is for a known value which no training row there had.",
    },
)
quiz(
    "Why can pruning afterwards beat stopping early?",
    right=(
        "It sees what a weak test leads to",
        "Two columns may gain nothing alone, and everything together.",
    ),
    wrong={
        "It uses held-out rows": "Niblett and Bratko's estimate needs only the training counts.",
        "It is quicker": "It must first grow the whole tree.",
    },
)
quiz(
    "Do binary tests remove the bias towards columns with many values?",
    right=(
        "They only lessen it",
        "Such a column has more subsets to try, and so more chances of a lucky one.",
    ),
    wrong={
        "Yes, each is worth one bit at most": "The best of many tries still beats the best of few.",
        "No, they make it worse": "A test can no longer give each row a branch of its own.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "calculate", "easy", "5min"]
# By hand: a node has 5 rows of one class and 1 of the other, and a test parts them perfectly. Find
# the expected error as a leaf and as a test, and call the pair `errors`. Is the test kept?

# %% tags=["solution"]
# The leaf expects 0.25 and the test 0.175. So the test is kept, although one of its leaves rests
# on a single row.
errors = [2 / 8, (5 * 1 / 7 + 1 * 1 / 3) / 6]

# %% tags=["check"]
leaf, big, lone = (expected_error(np.array(counts)) for counts in ([5, 1], [5, 0], [0, 1]))
check(errors, [leaf, (5 * big + lone) / 6], "Weigh each child's estimate by its share of the rows.")

# %% [markdown] tags=["exercise", "explore", "medium", "10min"]
# Make a table of two yes-or-no columns whose class is *exactly one of them is true*, with each of
# the four cases ten times. Count the leaves that ASSISTANT makes by default, and with `min_gain=0`.
# Call the pair `n_leaves`, and explain it.

# %% tags=["solution"]
pairs = pd.DataFrame([(a, b) for a in (False, True) for b in (False, True)] * 10)
models = [xai.AssistantClassifier(), xai.AssistantClassifier(min_gain=0)]
say("Neither column gains anything alone. Stopping early cannot see the question after this one.")
n_leaves = [model.fit(pairs, pairs[0] != pairs[1]).tree_.n_leaves for model in models]

# %% tags=["check"]
check(n_leaves, [1, 4], "Give the default tree's leaves first.")

# %% [markdown] tags=["exercise", "build", "medium", "20min"]
# Build the short cut for two classes. Write `best_subset(values, is_ill)`, where `is_ill` is a list
# of 0s and 1s. Sort the different values by their *share* of ill rows, try each cut in that order,
# and give the set of values on the less ill side of the cut with the highest gain. There are at
# least two values.


# %% tags=["solution"]
def best_subset(values, is_ill):
    share_ill = pd.Series(is_ill).groupby(np.array(values)).mean()
    order = list(share_ill.sort_values().index)
    cuts = [order[:i] for i in range(1, len(order))]
    return set(max(cuts, key=lambda cut: xai.information_gain(np.isin(values, cut), is_ill)))


# %% tags=["check"]
check_function(
    best_subset,
    case(list("aabbcc"), [0, 0, 1, 1, 0, 0], gives={"a", "c"}, hint="Sort by share, not by name."),
    case(
        list("abbbbbbcc"),
        [1, 1, 1, 0, 0, 0, 0, 0, 0],
        gives={"b", "c"},
        hint="Sort by share, not by count.",
    ),
    case(list("xy"), [1, 0], gives={"y"}, hint="Give the less ill side."),
)

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# Predict with unknown values. Here a leaf is a number, its chance of *ill*. Any other tree is
# `(column, threshold, share, left, right)`, where `share` of the training rows went left, by being
# at most the threshold. Write `chance_of_ill(tree, row)`. The row is a dictionary, with `None` for
# an unknown value.


# %% tags=["solution"]
def chance_of_ill(tree, row):
    if not isinstance(tree, tuple):
        return tree
    column, threshold, share, left, right = tree
    if row[column] is not None:
        share = float(row[column] <= threshold)  # a known value sends all of the row one way
    return share * chance_of_ill(left, row) + (1 - share) * chance_of_ill(right, row)


# %% tags=["check"]
tree = ("age", 50, 0.75, 0.1, ("pain", 0.5, 0.4, 0.4, 0.9))
check_function(
    chance_of_ill,
    case(tree, {"age": 50, "pain": 1}, gives=0.1, hint="A value equal to the threshold goes left."),
    case(tree, {"age": None, "pain": 1}, gives=0.3, hint="Mix both sides, and go on asking below."),
    case(tree, {"age": 70, "pain": 0}, gives=0.4, hint="Zero is a known value."),
    case(
        tree, {"age": None, "pain": None}, gives=0.25, hint="A row may be divided more than once."
    ),
)

# %% [markdown] tags=["exercise", "prove", "medium", "15min"]
# A pure node of $N$ rows is parted into two pure leaves of $N_1$ and $N_2$ rows. Show from
# {eq}`niblett-bratko` and {eq}`backed-up-error` that this test is always pruned, for any $k \ge 2$.

# %% [markdown] tags=["solution"]
# A pure leaf of $M$ rows expects the error $(k - 1) / (M + k)$, which falls as $M$ grows. Both
# children have fewer than $N$ rows, so each expects more than $E_\text{leaf}$. $E_\text{test}$ is a
# weighted mean of the two, so it is larger too, and the node becomes a leaf.
