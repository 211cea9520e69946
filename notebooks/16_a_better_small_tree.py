# %% [markdown]
# # A better small tree
#
# We now have good rows, labelled by the teacher. A reader will put up with perhaps sixteen leaves,
# so each leaf has to earn its place. Every tree in Parts I to III was grown greedily, one best
# question at a time. How much better can we do if we are allowed to change our minds?
#
# There are two schools. One finds the *optimal* tree outright, by integer programming
# {cite}`bertsimas2017` or by a search that rules out whole families of trees at once
# {cite}`lin2020,contree2025`. That gives a guarantee, at a cost that grows steeply with the depth.
# The other improves a given tree one node at a time, as *tree alternating optimisation*, or TAO,
# does {cite}`tao2018`. It is quick and never raises the training loss, but may stop at a local
# optimum. Ours is of the second school.

# %% [markdown] tags=["aims"]
# **You will learn** where greedy growth goes wrong, how to search under a **leaf budget**, and how
# far to trust the shape of the tree that you get.
#
# **You need** [CART](04_id3_against_cart.ipynb) and [the last chapter](15_where_the_data_is.ipynb).

# %% tags=["parameters"]
budgets = [2, 3, 4, 6, 8, 12, 16]  # leaves
n_teachers = 3
epochs = 40  # of each teacher's training
max_queries = 50_000  # fewer than explain's default, to keep this page quick
seed = 0

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai
from xai_lib.publish.exercises import check, quiz
from xai_lib.publish.page import figure, finding, play, points, show_source, table
from xai_lib.show import colours, plots
from xai_lib.studies.contest import cart, eclaire_contest
from xai_lib.studies.ingredients import trees_by_ingredient
from xai_lib.trees.search import Search

# %% [markdown]
# ## Where greed fails
#
# A lamp has a switch at each end of the stairs, and is lit when they differ. People mostly light it
# when it is dark. Either switch alone says nothing about the lamp, so a greedy tree asks about the
# dark. Yet the two switches together say everything.


# %%
def lamp(rows):
    return np.where(rows["upstairs"] != rows["downstairs"], "lit", "off")


rng = np.random.default_rng(seed)
stairs = pd.DataFrame(rng.random((1000, 2)) < 0.5, columns=["upstairs", "downstairs"])
stairs["dark"] = (lamp(stairs) == "lit") ^ (rng.random(1000) < 0.25)

fitted = DecisionTreeClassifier(max_leaf_nodes=4, random_state=0).fit(stairs, lamp(stairs))
greedy = xai.Tree.from_sklearn(fitted, xai.Schema.infer(stairs))
searched = list(trees_by_ingredient(stairs, lamp(stairs), 4, rng).values())[-1]

# %%
figure(greedy, "Four leaves, grown greedily.")
figure(searched, "Four leaves, found by search.")
finding(
    greedy.root_feature == "dark" and (searched.predict(stairs) == lamp(stairs)).all(),
    f"""The greedy tree is right on {np.mean(greedy.predict(stairs) == lamp(stairs)):.0%} of these
    rows. The searched one is right on all of them, and it names the true cause.""",
)

# %% [markdown]
# ## Three ways to change your mind
#
# *Prune exactly.* Grow a tree that is far too large, and keep the best part that the budget allows.
# For each node, work out the fewest errors with one leaf, two leaves, and so on. A parent's list
# follows from its children's, by trying each way to share the leaves between them. This is dynamic
# programming.
#
# *Polish.* A question was chosen before the subtrees below it existed. Now that they do, choose it
# again: this is the **TAO** step. Send each row down both subtrees, and note its loss in each: 1 if
# the subtree gets it wrong, and 0 if right. A row that loses the same either way has no say. The
# best question sends as many as it can of the others to the subtree that gets them right.

# %%
show_source(Search.polish)

# %% [markdown]
# *Start again.* Rebuild a part of the tree from a different first question, then prune and polish.
# Keep the result if it is better. This is the move that finds the switches.
#
# ## What each ingredient adds
#
# Our teachers are networks with layers of 64, 32 and 16 units, trained on four fifths of MAGIC. The
# last fifth judges the trees. In this *ablation*, each line keeps the ingredients of those above
# it.


# %%
def explained(contest, n_leaves, seed):
    return xai.explain(contest.teacher, contest.X_train, n_leaves, seed, max_queries=max_queries)


contests = [eclaire_contest(seed + i, epochs) for i in range(n_teachers)]
results = [{n: explained(c, n, c.seed) for n in budgets} for c in contests]
most = max(budgets)
recipes = [
    {"greedy (CART)": cart(c.X_train, c.said, most)}
    | trees_by_ingredient(c.X_train, c.said, most, rng)
    | {"+ copies of the rows": own[most]}
    for c, own in zip(contests, results, strict=True)
]
steps = pd.DataFrame(
    {name: c.fidelity(tree) for name, tree in trees.items()}
    for c, trees in zip(contests, recipes, strict=True)
)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.6, 2.6))
plots.dots(ax, steps, "fidelity on real test rows", {"greedy (CART)": colours.ORANGE})
figure(
    fig,
    f"Trees of {most} leaves: a dot for each teacher, and a stroke at their mean.",
    alt="Fidelity rises from the greedy tree at the top to the full method at the bottom.",
)
gains = steps.iloc[:, -1] - steps.iloc[:, 0]
added = ", ".join(f"{points(gain)} ({name[2:]})" for name, gain in steps.mean().diff()[1:].items())
finding(
    gains.min() > 0,
    f"""In points, the steps are {added}. With so few teachers, half a point either way is noise.
    The last step is `explain` itself, which also gives up a fifth of its rows to measure its
    fidelity. It beats the greedy tree for every teacher, by {points(gains.mean())} on average.""",
)

# %% [markdown]
# ## Fidelity against leaves
#
# Move the slider. Each tree is searched for afresh, so a larger one need not contain a smaller.

# %% tags=["hide-input"]
ours = pd.DataFrame(
    {n: c.fidelity(result) for n, result in own.items()}
    for c, own in zip(contests, results, strict=True)
)
play(
    [
        (r.tree, f"At most {n} leaves: the network's answer on {ours[n][0]:.1%} of real test rows.")
        for n, r in results[0].items()
    ],
    label="Leaf budget",
    caption="The first teacher, explained under each budget.",
    still=len(budgets) // 2,
)

# %% [markdown]
# For scale, ECLAIRE {cite}`eclaire2021` reads rules out of a network's hidden layers. On MAGIC,
# with a network of the same layers as ours, its authors report this:

# %%
eclaire = {"fidelity": 0.874, "rules": 396}  # Table 1 of their paper
larger = sorted({*budgets, 2 * most, 4 * most})
greedily = pd.DataFrame(
    {n: c.fidelity(cart(c.X_train, c.said, n)) for n in larger} for c in contests
)

# %% tags=["hide-input"]
fig, ax = plt.subplots()
plots.band(ax, ours, "explain", colours.BLUE)
plots.band(ax, greedily, "CART", colours.ORANGE, marker="s")
ax.axhline(eclaire["fidelity"], color=colours.GREEN, ls=":", label="ECLAIRE, as published")
majority = np.mean([c.majority for c in contests])
ax.axhline(majority, color=colours.GREY, ls="--", label="majority class")
ax.set(xscale="log", xlabel="leaves", ylabel="fidelity on real test rows")
ax.set_xticks(larger, map(str, larger))
ax.minorticks_off()
plots.legend_above(fig, ax)
figure(
    fig,
    "The mean over the teachers, shaded by one standard deviation.",
    alt="Both curves rise and flatten. That of explain lies above that of CART.",
)


def leaves_to_reach(runs, fidelity):
    enough = runs.columns[runs.mean() >= fidelity]
    return str(enough.min()) if len(enough) else f"more than {runs.columns.max()}"


finding(
    ours[most].mean() >= eclaire["fidelity"],
    f"""Of the budgets that we tried, `explain` needs {leaves_to_reach(ours, eclaire["fidelity"])}
    leaves to reach {eclaire["fidelity"]:.1%}, where ECLAIRE reports {eclaire["rules"]} rules. CART
    needs {leaves_to_reach(greedily, eclaire["fidelity"])} leaves for that, and
    {leaves_to_reach(greedily, ours[most].mean())} to match our {most}. This is no ranking: our
    networks are not theirs, and may simply be easier to copy.""",
)

# %% [markdown]
# ## Is it *the* tree?
#
# A search has luck in it. Let us explain one teacher four times, with different seeds.

# %%
first = contests[0]
trees = [results[0][most].tree, *(explained(first, most, seed + i).tree for i in (1, 2, 3))]
answers = [tree.predict(first.X_test) for tree in trees]
alike = np.mean([np.mean(a == b) for a, b in combinations(answers, 2)])

# %% tags=["hide-input"]
asked = [{t.schema.names[n.test.feature] for n, _ in t.walk() if n.test} for t in trees]
runs = pd.DataFrame(
    {
        "seed": range(seed, seed + len(trees)),
        "first question": [tree.root_feature for tree in trees],
        "depth": [tree.depth for tree in trees],
        "features": map(len, asked),
        "fidelity": map(first.fidelity, trees),
    }
)
table(runs, "Four explanations of one network, on real test rows.", index=False)
finding(
    np.ptp(runs["fidelity"]) < 0.02 and len(set(map(str, trees))) > 1,
    f"""The trees differ, yet their fidelities lie within {100 * np.ptp(runs["fidelity"]):.1f}
    points, and on average a pair gives the same answer on {alike:.0%} of rows. Of the
    {len(set.union(*asked))} features that any of them uses, {len(set.intersection(*asked))} appear
    in all four. Believe what several seeds agree on.""",
)

# %% [markdown]
# ## Strengths and limits
#
# The search gets more from the same leaves, takes any loss that adds up over rows, and runs in
# seconds. It does not prove that its tree is the best, and another seed gives another tree. Each
# test still cuts along one column, so a slanted border costs many leaves.
#
# ## Further reading
#
# {cite:t}`breiman2001` gave the name *Rashomon effect* to the way that very different models can
# fit equally well.
#
# ## Summary
#
# Greedy growth spends leaves on questions that look good alone. A search makes the same number of
# leaves go further, though on one table not every ingredient can be seen to help. The result is one
# of many trees that are about equally good.

# %%
quiz(
    "Two seeds give trees with different first questions. What follows?",
    right=("Little", "The same regions can be cut out in another order. Compare their answers."),
    wrong={
        "One of them is wrong": "Both may have the same fidelity, and even the same answers.",
        "The model is unstable": "The model was the same both times. Only the search changed.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# Prune by hand. With 1, 2 and 3 leaves, a node's left subtree makes 30, 28 and 5 errors. Its right
# subtree makes 20, 10 and 9. What is the fewest with four leaves in all? Call it `fewest`.

# %% tags=["solution"]
# Three on the left and one on the right. Adding the best next leaf each time would give 38.
fewest = 5 + 20

# %% tags=["check"]
left, right = [30, 28, 5], [20, 10, 9]
check(fewest, min(left[i] + right[2 - i] for i in range(3)), "Try 1 + 3, 2 + 2 and 3 + 1 leaves.")

# %% [markdown] tags=["exercise"]
# `results[0][most].rules` gives each rule's **coverage** and its own fidelity. Work out the whole
# tree's fidelity from those two columns, and call it `overall`.

# %% tags=["solution"]
rules = results[0][most].rules
overall = (rules["coverage"] * rules["fidelity"]).sum()

# %% tags=["check"]
check(overall, results[0][most].fidelity.value, "Weight each rule by its coverage.", within=1e-4)
