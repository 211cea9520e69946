# %% [markdown]
# # Growing ID3
#
# We can score a question. **ID3** needs only one more idea: ask the best question, and then treat
# each group of answers as a smaller zoo of its own.
#
# Growing a tree from the top down in this way goes back to Hunt's concept learning systems
# {cite}`hunt1966`. Quinlan's ID3 {cite}`quinlan1986` chose the questions by information gain. Its
# heirs are ASSISTANT, which we meet in chapter 7, and his own C4.5.

# %% [markdown] tags=["aims"]
# **You will learn** how a recursion grows a tree, when it stops, and how the tree answers for an
# animal that it has never met.
#
# **You need** [information gain](02_entropy_and_gain.ipynb), and functions that call themselves.

# %% tags=["parameters"]
animal = "platypus"  # whose path to trace

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, in_words, ledger, say, table
from xai_lib.show import plots

X, y = xai.load_dataset("zoo")

# %% [markdown]
# ## Two steps by hand
#
# For some rows $S$, the best question $A^*$ is the one with the highest gain, as in {eq}`gain`:
#
# $$A^* = \arg\max_A \; \mathrm{Gain}(S, A)$$ (best-question)
#
# The tree $T(S)$ asks $A^*$. Under each answer $v$ it hangs the tree of the rows $S_v$ that give
# that answer:
#
# $$T(S) = \bigl(A^*, \; \{ v \mapsto T(S_v) \}\bigr)$$ (id3)
#
# If the rows all have one class, or no question tells them apart, $T(S)$ is a **leaf** with their
# commonest class. Here are the first two steps.


# %%
def best_question(rows):
    return X[rows].apply(xai.information_gain, labels=y[rows]).round(9).idxmax()


first = best_question(np.full(len(X), True))
plan = [
    {
        first: answer,
        "types": in_words(sorted(set(group))),
        "ask next": best_question(X[first] == answer) if group.nunique() > 1 else "nothing",
    }
    for answer, group in y.groupby(X[first])
]
table(pd.DataFrame(plan), f"After asking about {first}, each group goes its own way.", index=False)

# %% [markdown]
# ## The recursion
#
# That is the whole algorithm. Here is {eq}`id3` in Python. A leaf is a class, and any other tree is
# a question with a dictionary of subtrees.


# %%
def id3(rows, labels):
    questions = rows.loc[:, rows.nunique() > 1]
    if labels.nunique() == 1 or questions.empty:
        return labels.mode()[0]
    best = questions.apply(xai.information_gain, labels=labels).round(9).idxmax()
    groups = {answer: rows[best] == answer for answer in sorted(set(rows[best]))}
    return best, {answer: id3(rows[group], labels[group]) for answer, group in groups.items()}


def walk(tree, row):
    while isinstance(tree, tuple):
        question, subtrees = tree
        tree = subtrees[row[question]]
        yield question
    yield tree


ours = id3(X, y)
list(walk(ours, X.loc["penguin"]))

# %% [markdown]
# It stops when a group is pure, or when no question can tell its rows apart. It never asks the same
# question twice on a path, because all the rows there give the same answer. If two questions tie,
# the earlier column wins, so the same table always gives the same tree.
#
# ## Watch it grow

# %%
model = xai.ID3Classifier().fit(X, y)
tree = model.tree_
sorted_right = pd.Series(
    {depth: (tree.cut(depth).predict(X) == y).sum() for depth in range(tree.depth + 1)}
)


# %% tags=["hide-input"]
def library_walk(row):
    questions = [step.split()[0] for step in tree.trace(row)]
    return [*questions, tree.predict(row)[0]]


finding(
    all(list(walk(ours, X.iloc[i])) == library_walk(X.iloc[[i]]) for i in range(len(X))),
    "The library's `ID3Classifier` asks every animal the same questions as our few lines do.",
)
figure(tree.cut(1), f"After one question, {sorted_right[1]} of {len(X)} animals are sorted right.")
figure(tree.cut(2), f"After two, {sorted_right[2]} are.")
figure(
    tree,
    f"The finished ID3 tree for the zoo: {tree.n_leaves} leaves, and never more than {tree.depth} "
    "questions. Each ribbon is as wide as the animals that it carries.",
    cover=True,
)
finding(
    tree.root_feature == first and sorted_right.iloc[-1] == len(X),
    f"""The library starts as we did by hand. Its tree has {tree.n_nodes} nodes, of which
    {tree.n_leaves} are leaves, and it sorts every animal correctly.""",
)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.6, 2.3))
plots.bars(ax, sorted_right, "animals sorted right", digits=0)
ax.set_ylabel("questions allowed")
figure(
    fig,
    "The first two questions do most of the work.",
    alt="Bars that grow with the questions allowed: " + in_words(sorted_right) + " animals.",
)

# %% [markdown]
# ## Following one animal
#
# The essay's author found that growing a tree was only half the job: it must also predict. To
# predict is to walk from the root to a leaf, giving the animal's own answers.

# %%
row = X.loc[[animal]].head(1)
print(" → ".join(tree.trace(row)), "→", tree.predict(row)[0])

# %% [markdown]
# What if no branch fits? No animal in the zoo has three legs. The walk then stops where it is, and
# the tree gives the commonest class among the animals that came that far. A missing answer is
# treated in the same way.

# %%
injured = row.assign(legs=3)
print(" → ".join(tree.trace(injured)), "→", tree.predict(injured)[0])

# %% [markdown]
# This is also why ID3 cannot use a measurement such as weight as it comes. Each distinct number
# would get a branch of its own, and nearly every new animal would fit none. `ID3Classifier` warns
# when a column looks continuous. Cut it into intervals first, or use
# [ASSISTANT](07_assistant.ipynb).
#
# Every path is a rule, so the tree can also be read as text.

# %%
print(tree.to_rules())

# %% [markdown]
# ## Ours beside the essay's

# %%
leaves = [node for node, _ in tree.walk() if not node.children]
ledger({"essay-full-size": sum(np.count_nonzero(leaf.counts) > 1 for leaf in leaves)})

# %% [markdown]
# ## Strengths and limits
#
# ID3 is short, has nothing to tune, and always gives the same tree for the same table. But it
# cannot use a measurement, and it follows noise as readily as signal. Nor need its tree be the
# smallest that fits: finding the best tree is NP-complete {cite}`hyafil1976`, which is why it
# settles for greed.
#
# ## Further reading
#
# {cite:t}`quinlan1986` is still the clearest account. {cite:t}`loh2014` tells the history of trees,
# in statistics as well as in machine learning.
#
# ## Summary
#
# ID3 is greedy: it takes the best question now, and never looks back. It grows until each group is
# pure or no question can part it, so it is right about every row that it has seen, unless identical
# rows have different classes. Whether it is right about *new* rows is a different matter.

# %%
quiz(
    "Two rows have the same features and different classes. What does ID3 do?",
    right=(
        "It makes a mixed leaf",
        "No question separates them, so it stops and answers with the commonest class.",
    ),
    wrong={
        "It recurses for ever": "It only asks a question on which the rows differ.",
        "It drops one of them": "Both stay, and both are counted in their leaf.",
    },
)
quiz(
    "Can ID3 ask about legs in two places of one tree?",
    right=("Yes, on different paths", "Each group chooses its own question."),
    wrong={
        "No, each feature is used up once": "It is used up only below the node that asked it.",
        "Yes, twice on one path": (
            "All the rows there give the same answer, so it would part nothing."
        ),
    },
)
quiz(
    "ID3 takes the best question at each node. Is its tree the smallest that fits?",
    right=("Not always", "A weaker first question may leave easier groups."),
    wrong={
        "Yes, each step is the best possible": "Each is best only for that one step.",
        "Yes, if no two gains tie": "Greed can lose without any tie.",
    },
)
quiz(
    "A new animal gives an answer that has no branch. What does our tree do?",
    right=(
        "It answers from that node",
        "It gives the commonest class of the training rows that came so far.",
    ),
    wrong={
        "It takes the branch with the nearest value": "To ID3, answers are names with no order.",
        "It grows a new branch": "Predicting never changes a tree.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Grow an ID3 tree for `xai.load_dataset("play_tennis")`. Which features does it never ask about?
# Read `print(tree)`, and call your list `unused`.

# %% tags=["solution"]
weather, play = xai.load_dataset("play_tennis")
tennis = xai.ID3Classifier().fit(weather, play).tree_
print(tennis)
unused = [name for name in weather if name not in str(tennis)]

# %% tags=["check"]
check(unused, {"temperature"}, "Look for the column that is in no line of the printed tree.")

# %% [markdown] tags=["exercise", "explore", "easy", "10min"]
# Take the column `legs` away and grow the zoo's tree again. Call the new number of leaves
# `n_without_legs`. Does the tree still sort every animal?

# %% tags=["solution"]
without_legs = xai.ID3Classifier().fit(X.drop(columns="legs"), y).tree_
missed = y.index[without_legs.predict(X) != y]
say(
    f"""With legs there are {tree.n_leaves} leaves, and without them {without_legs.n_leaves}. But
    the smaller tree is wrong about {len(missed)} animals: {", ".join(missed)}."""
)
n_without_legs = without_legs.n_leaves

# %% tags=["check"]
check(n_without_legs, xai.ID3Classifier().fit(X.assign(legs=0), y).tree_.n_leaves, "Use n_leaves.")

# %% [markdown] tags=["exercise", "build", "medium", "20min"]
# Write `rules_of(tree)` for a tree in the form that our `id3` gives. It returns a list with a pair
# for each leaf, in the order of the branches: a dictionary of the answers on its path, and its
# class. So `("milk", {True: "mammal", False: "bird"})` gives
# `[({"milk": True}, "mammal"), ({"milk": False}, "bird")]`.


# %% tags=["solution"]
def rules_of(tree):
    if not isinstance(tree, tuple):
        return [({}, tree)]
    question, subtrees = tree
    return [
        ({question: answer} | path, kind)
        for answer, subtree in subtrees.items()
        for path, kind in rules_of(subtree)
    ]


# %% tags=["check"]
legs = ("legs", {2: "bird", 6: "bug"})
deep = [
    ({"fins": True}, "fish"),
    ({"fins": False, "legs": 2}, "bird"),
    ({"fins": False, "legs": 6}, "bug"),
]
check_function(
    rules_of,
    case(legs, gives=[({"legs": 2}, "bird"), ({"legs": 6}, "bug")], hint="A pair for each leaf."),
    case(
        ("fins", {True: "fish", False: legs}),
        gives=deep,
        hint="Keep the answers from the root down.",
    ),
    case("bird", gives=[({}, "bird")], hint="A lone leaf is a rule with no condition."),
)

# %% [markdown] tags=["exercise", "prove", "medium", "15min"]
# A tree of yes-or-no questions sorts a table without a mistake. Show that its mean number of
# questions for a row is at least the entropy $H(S)$ of the classes. You may use that one such
# question gains at most one bit.

# %% [markdown] tags=["solution"]
# Use induction on the tree. A leaf is pure, asks nothing and has $H = 0$. Otherwise the root asks
# one question, and its subtrees ask at least $H(S_v)$ each on average. So the mean is at least
# $1 + \sum_v |S_v| \, H(S_v) / |S|$, which is $1 + H(S) - \mathrm{Gain}$. The gain is at most 1, so
# that is at least $H(S)$.
