# %% [markdown]
# # Assignment: grow and prune a tree
#
# You will write a small CART from nothing, for a table that is drawn from your own seed. Replace
# each `...`, keep the names as they are, and hand in this notebook. It will be run from the top,
# and your functions will be tried on other inputs too. There are 20 marks.

# %% tags=["parameters"]
student = "an example"
seed = 0

# %% [markdown]
# ## Your table
#
# A row is a list of eight answers, each 0 or 1, and a label is 0 or 1. Three of the columns decide
# the label, but some labels are wrong. There are rows to grow on, to choose with, and to test on.

# %%
import numpy as np

print(f"For {student}")
rng = np.random.default_rng(seed)
table = (rng.random((900, 8)) < rng.uniform(0.35, 0.65, 8)).astype(int)
a, b, c = table[:, rng.permutation(8)[:3]].T
classes = np.where(a, b, c) ^ (rng.random(900) < rng.uniform(0.1, 0.2))
rows, rows_to_choose, rows_to_test = (part.tolist() for part in np.split(table, 3))
labels, labels_to_choose, labels_to_test = (part.tolist() for part in np.split(classes, 3))
least = int(rng.integers(3, 9))
prices = [0, 0.5, 1.5, 2.5, 5.5, 12.5, 50.5]
print(f"Your value of least is {least}.")

# %% [markdown]
# A tree is a dictionary. Every node has the `counts` of its rows with the labels 0 and 1. A node
# that asks a question also has its `column`, and a subtree each for `no` and `yes`. Here is one,
# with two functions that you may use.

# %%
example = {"counts": [5, 4], "column": 2, "no": {"counts": [4, 1]}, "yes": {"counts": [1, 3]}}


def predict(tree, row):
    while "column" in tree:
        tree = tree["yes" if row[tree["column"]] else "no"]
    return int(np.argmax(tree["counts"]))


def n_leaves(tree):
    return n_leaves(tree["no"]) + n_leaves(tree["yes"]) if "column" in tree else 1


# %% [markdown] tags=["exercise"]
# **1.** Write `gini_gain(answers, labels)` for two lists of 0 and 1: the Gini impurity of the
# labels, less that of the two groups, each weighed by its share of the rows. An empty group adds
# nothing. (3 marks)


# %% tags=["solution"]
def gini_gain(answers, labels):
    def impurity(group):
        return 2 * np.mean(group) * (1 - np.mean(group)) * len(group) / len(labels) if group else 0

    groups = ([y for x, y in zip(answers, labels, strict=True) if x == side] for side in (0, 1))
    return impurity(labels) - sum(map(impurity, groups))


# %% [markdown] tags=["exercise"]
# **2.** Write `grow(rows, labels, least)`. A node asks about the column with the highest gain.
# Round the gains to nine decimals, and of equal ones take the first. It is a leaf if it has fewer
# than `least` rows, or if no rounded gain is above 0. (5 marks)


# %% tags=["solution"]
def grow(rows, labels, least):
    node = {"counts": [labels.count(0), labels.count(1)]}
    gains = [round(gini_gain(column, labels), 9) for column in zip(*rows, strict=True)]
    if len(rows) < least or max(gains) <= 0:
        return node
    node["column"] = column = gains.index(max(gains))
    for side, name in enumerate(["no", "yes"]):
        members = [i for i, row in enumerate(rows) if row[column] == side]
        node[name] = grow([rows[i] for i in members], [labels[i] for i in members], least)
    return node


# %% [markdown] tags=["exercise"]
# **3.** Write `prune(tree, price)`. A tree's cost is its number of training errors, which the
# counts give, plus the price for each leaf. Return the pruning of least cost as a new tree. Where a
# leaf costs the same as a subtree, take the leaf, which has only its `counts`. (5 marks)


# %% tags=["solution"]
def prune(tree, price):
    def cost(node):
        return cost(node["no"]) + cost(node["yes"]) if "no" in node else min(node["counts"]) + price

    leaf = {"counts": tree["counts"]}
    if "column" not in tree:
        return leaf
    return min(leaf, tree | {side: prune(tree[side], price) for side in ("no", "yes")}, key=cost)


# %% [markdown] tags=["exercise"]
# **4.** Grow a tree on `rows` and `labels`, with your value of `least`. Prune it at each of the
# `prices`, and list the numbers of leaves. (2 marks)

# %% tags=["solution"]
full = grow(rows, labels, least)
sizes = [n_leaves(prune(full, price)) for price in prices]

# %% [markdown] tags=["exercise"]
# **5.** Choose the price whose tree is the most accurate on `rows_to_choose`. List three accuracies
# on `rows_to_test`: of the unpruned tree, of the tree at that price, and of the root alone as a
# leaf. If prices tie, take the highest. (2 marks)


# %% tags=["solution"]
def accuracy(tree, rows, labels):
    return np.mean([predict(tree, row) == label for row, label in zip(rows, labels, strict=True)])


pruned = [prune(full, price) for price in reversed(prices)]
chosen = max(pruned, key=lambda tree: accuracy(tree, rows_to_choose, labels_to_choose))
compared = (full, chosen, {"counts": full["counts"]})
accuracies = [accuracy(tree, rows_to_test, labels_to_test) for tree in compared]

# %% [markdown] tags=["exercise"]
# **6.** In five sentences: which rule has your tree found, why does no tree reach 100%, and why
# did we need three sets of rows? (3 marks)

# %% [markdown] tags=["solution"]
# One mark each for: the chosen tree below, as a rule in words; that wrong labels in the test rows
# cap every accuracy; and that rows which chose the price would flatter it.

# %% [markdown] tags=["key"]
# ## The key

# %% tags=["key"]
from xai_lib.publish.keys import function, marking_key, value, written

first = [row[0] for row in rows]
either = [[0, 0], [0, 1], [1, 0], [1, 1]]
weak_above_strong = {
    "counts": [20, 10],
    "column": 0,
    "no": {"counts": [10, 0]},
    "yes": {"counts": [10, 10], "column": 1, "no": {"counts": [10, 0]}, "yes": {"counts": [0, 10]}},
}
marking_key(
    student,
    seed,
    function(
        3,
        gini_gain,
        [([0, 0, 0, 1], [0, 0, 1, 1]), ([1, 1, 1], [0, 1, 1]), (first, labels)],
        "Weigh each group by its share, and mind the empty one.",
    ),
    function(
        5,
        grow,
        [
            (either, [0, 1, 1, 0], 2),
            (either, [0, 0, 0, 1], 2),
            (rows[:20], labels[:20], 20),
            (rows[:60], labels[:60], least),
            (rows[60:160], labels[60:160], least),
        ],
        "A node with exactly least rows may still ask. Of equal gains, the first column wins.",
    ),
    function(
        5,
        prune,
        [(example, 1), (example, 2), (weak_above_strong, 3), (full, 0.5), (full, 2.5)],
        "Prune both subtrees first, and only then compare the node with a leaf.",
    ),
    value(2, "sizes", sizes, "Prune the full tree each time.", within=0),
    value(2, "accuracies", accuracies, "Choose on one set of rows, and score on the other."),
    written(3),
)
print(f"4. {sizes}\n5. {np.round(accuracies, 3)}\n6. {chosen}")
