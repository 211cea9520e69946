# %% [markdown]
# # ID3 against CART
#
# The essay builds ID3 in order to compare it with scikit-learn's tree, which is a **CART**. It does
# not report the result. We make the comparison here, starting with a puzzle: our ID3 asks about
# legs first, and scikit-learn asks about milk. Why?
#
# CART, for *classification and regression trees*, came from statistics {cite}`breiman1984`, at
# about the time that ID3 came from artificial intelligence. ID3's line went on to C4.5
# {cite}`quinlan1993`, which brought thresholds, missing values, pruning and the gain ratio together
# in one program. C5.0, its successor, added boosting and costs for errors {cite}`kuhn2013`.

# %% [markdown] tags=["aims"]
# **You will learn** what really separates the two learners, how to compare them fairly, two ways in
# which a tree can fool itself, and a remedy for each.
#
# **You need** [ID3](03_growing_id3.ipynb).

# %% tags=["parameters"]
repeats = 10  # of four-fold cross-validation
noise = 0.2  # the share of training labels that are redrawn in the last experiment
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai
from xai_lib.publish.exercises import case, check_function, quiz
from xai_lib.publish.page import figure, finding, ledger, mean_and_spread, points, say, table
from xai_lib.show import colours, plots
from xai_lib.studies.claims import Measurement

X, y = xai.load_dataset("zoo")

# %% [markdown]
# ## Legs or milk?
#
# The essay names one difference: ID3 uses entropy and CART uses Gini. There is a second. ID3 makes
# a branch for every answer, while CART only asks yes-or-no questions such as *legs ≤ 2?* For a
# feature $j$ and a threshold $t$, let $S_\le$ be the rows with $x_j \le t$, and $S_>$ the others.
# With $G$ for the Gini impurity of {eq}`gini`, CART chooses
#
# $$\min_{j,\,t} \; |S_\le|\,G(S_\le) + |S_>|\,G(S_>)$$ (cart)
#
# Two differences make four combinations, so let us try them all.

# %%
yes_or_no = X.drop(columns="legs").assign(
    **{f"legs ≤ {n}": X["legs"] <= n for n in sorted(set(X["legs"]))[:-1]}
)
gains = {
    (shape, name): questions.apply(xai.information_gain, labels=y, impurity=measure)
    for shape, questions in {"a branch for each answer": X, "yes or no": yes_or_no}.items()
    for name, measure in {"entropy": xai.entropy, "Gini": xai.gini}.items()
}
winners = pd.Series({way: gain.idxmax() for way, gain in gains.items()}).unstack()
table(winners, "The best first question under each combination.")

# %% tags=["hide-input"]
binary = gains["yes or no", "entropy"]
stump = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_
least = min(
    sum(len(side) * xai.gini(side) for _, side in y.groupby(yes_or_no[question]))
    for question in yes_or_no
)
finding(
    np.isclose(least, stump.n_node_samples[1:] @ stump.impurity[1:]),
    f"The least value of CART's sum is {least:.2f}, and scikit-learn's first question attains it.",
)
finding(
    (winners.loc["yes or no"] == "milk").all() and (winners.iloc[0] == "legs").all(),
    f"""On Zoo, ID3 asks about legs first and CART about milk. The measure is not the reason: the
    shape of the question is. With a branch for each answer, legs gains
    {gains["a branch for each answer", "entropy"]["legs"]:.2f} bits. As one yes-or-no question it
    gains at most {binary.filter(like="legs").max():.2f}, and milk wins with
    {binary["milk"]:.2f}.""",
    headline="Legs first, or milk?",
)

# %% [markdown]
# A yes-or-no answer can carry one bit at most, and milk comes close to that. An answer with six
# possible values can carry more. In a sense, ID3 is asking several questions at once.
#
# ## Which predicts better?
#
# Both trees are perfect on the animals that they were grown from, so we must test them on others.
# **Cross-validation** holds out each part of the table in turn. We use four parts, because there
# are only four amphibians, and shuffle several times. Every learner gets the same parts.

# %%
folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=repeats, random_state=seed)
learners = {
    "ID3": xai.ID3Classifier(),
    "CART, Gini": DecisionTreeClassifier(random_state=seed),
    "CART, entropy": DecisionTreeClassifier(criterion="entropy", random_state=seed),
    "commonest type": DummyClassifier(),
}
scores = pd.DataFrame(
    {name: cross_val_score(learner, X, y, cv=folds) for name, learner in learners.items()}
)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.6, 2.6))
plots.dots(ax, scores, "accuracy on held-out animals", {"commonest type": colours.GREY})
figure(
    fig,
    "Each dot is one held-out part, and the stroke is their mean.",
    alt="The three trees have overlapping clouds of dots above 0.8. The baseline is near 0.4.",
)
table(scores.apply(mean_and_spread).to_frame("accuracy").T, "Mean ± standard deviation.")

# %%
gap = scores["ID3"] - scores["CART, Gini"]
finding(
    abs(gap.mean()) < gap.std(),
    f"""ID3's accuracy minus CART's is {points(gap.mean())} percentage points on average, and that
    gap varies by {100 * gap.std():.1f} points from part to part. One animal is worth
    {400 / len(X):.0f} points in a part, so this zoo is too small to name a winner.""",
)

# %% [markdown]
# ## The question that knows everything
#
# Gain has a weakness for questions with many answers. Give every animal a ticket with its own
# number, and let the learners ask for it.

# %%
tickets = np.random.default_rng(seed).permutation(len(X))
with_ticket = {"ID3": X.assign(ticket=tickets.astype(str)), "CART, Gini": X.assign(ticket=tickets)}
ticket_gain = xai.information_gain(tickets, y)
fooled = {
    name: cross_val_score(learners[name], rows, y, cv=folds).mean()
    for name, rows in with_ticket.items()
}

# %%
finding(
    np.isclose(ticket_gain, xai.entropy(y)) and fooled["ID3"] < 0.5 < 0.85 < fooled["CART, Gini"],
    f"""The ticket gains {ticket_gain:.4f} bits, which is all there is: a group of one is always
    pure. ID3 asks for it and stops. A new animal has a new ticket, so held-out accuracy falls to
    {fooled["ID3"]:.0%}, that of always giving the commonest type. CART may only cut the tickets in
    two, finds little there, and keeps {fooled["CART, Gini"]:.0%}.""",
)

# %% [markdown]
# Quinlan's remedy is the **gain ratio**. Divide the gain of a question $A$ by the entropy of its
# own answers, which is large when they are many:
#
# $$\mathrm{Ratio}(S, A) = \frac{\mathrm{Gain}(S, A)}{H_A(S)}$$ (gain-ratio)
#
# $$H_A(S) = \sum_v \frac{|S_v|}{|S|} \log_2 \frac{|S|}{|S_v|}$$ (split-entropy)
#
# As before, $S_v$ holds the rows that answer $v$. The first exercise builds it.
#
# ## How deep is too deep?
#
# The zoo's labels are clean, and real labels seldom are. We redraw some of the training labels at
# random, leave the held-out labels true, and limit the depth.

# %%
rng = np.random.default_rng(seed)
runs = []
rows = X.to_numpy(dtype=float)
for fold, (train, test) in enumerate(folds.split(X, y)):
    training_rows = rows[train]
    redrawn = rng.choice(sorted(set(y)), len(train))
    noisy = np.where(rng.random(len(train)) < noise, redrawn, y.iloc[train])
    trees = {
        "ID3": xai.ID3Classifier().fit(training_rows, noisy).tree_,
        "CART": xai.Tree.from_sklearn(learners["CART, Gini"].fit(training_rows, noisy)),
    }
    for name, tree in trees.items():
        for depth in range(1, 11):
            predicted = tree.cut(depth).predict(rows)
            on_training = np.mean(predicted[train] == noisy)
            on_held_out = np.mean(predicted[test] == y.to_numpy()[test])
            runs.append((name, fold, depth, on_training, on_held_out))
runs = pd.DataFrame(runs, columns=["learner", "fold", "depth", "training", "held out"])
curves = runs.set_index(["learner", "fold", "depth"]).unstack()

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, sharey=True)
for ax, name in zip(axes, trees, strict=True):
    plots.band(ax, curves.loc[name, "training"], "training rows, noisy labels", colours.ORANGE, "s")
    plots.band(ax, curves.loc[name, "held out"], "held-out rows, true labels", colours.BLUE)
    ax.set(title=name, xlabel="greatest depth")
axes[0].set_ylabel("accuracy")
plots.legend_above(fig, axes[0])
figure(
    fig,
    f"With {noise:.0%} of the training labels redrawn. Bands reach one standard deviation.",
    alt="For both learners training accuracy keeps rising with depth, while held-out accuracy "
    "stops rising early, and for ID3 then falls.",
)

# %%
held_out = curves["held out"].groupby("learner").mean()
finding(
    held_out.loc["ID3"].max() > held_out.loc["ID3", 10] + 0.02,
    f"""This is **overfitting**. ID3 does best at depth {held_out.loc["ID3"].idxmax()}, with
    {held_out.loc["ID3"].max():.0%}, and sinks to {held_out.loc["ID3", 10]:.0%} as it goes on to
    explain the noise. CART goes from {held_out.loc["CART"].max():.0%} at depth
    {held_out.loc["CART"].idxmax()} to {held_out.loc["CART", 10]:.0%}. We read these peaks off the
    held-out rows, so they illustrate the effect and are not scores to quote.""",
)

# %% [markdown]
# ## Cost-complexity pruning
#
# CART's cure is to grow the tree in full, and then charge a price $\alpha$ for each leaf. Let $|T|$
# be the number of leaves of a tree $T$, and $R(T)$ their impurity, each weighed by its share of the
# rows. **Pruning** keeps the subtree with the least
#
# $$R_\alpha(T) = R(T) + \alpha\,|T|$$ (cost-complexity)
#
# The original takes the training error for $R$; we follow scikit-learn. By hand: a node with a
# tenth of the rows has a Gini of 0.5, and its test makes two pure leaves. As a leaf it costs
# $0.05+\alpha$, and as a test $2\alpha$. So the test stays while $\alpha < 0.05$.
#
# The cost is a sum over leaves, so each node can decide for itself once its children have.


# %%
def prune(grown, alpha, node=0):
    """The least cost of this node's subtree, and the leaves that it then has."""
    share = grown.n_node_samples[node] / grown.n_node_samples[0]
    as_leaf = share * grown.impurity[node] + alpha, 1
    children = grown.children_left[node], grown.children_right[node]
    if children[0] < 0:
        return as_leaf
    costs, leaves = zip(*(prune(grown, alpha, child) for child in children), strict=True)
    return min(as_leaf, (sum(costs), sum(leaves)))


redrawn = np.where(rng.random(len(y)) < noise, rng.choice(sorted(set(y)), len(y)), y)
full = DecisionTreeClassifier(random_state=seed).fit(X, redrawn)
prices = [0.001, 0.007, 0.011, 0.023, 0.047, 0.19]
n_leaves = [prune(full.tree_, alpha)[1] for alpha in prices]

# %% tags=["hide-input"]
theirs = [
    clone(full).set_params(ccp_alpha=alpha).fit(X, redrawn).get_n_leaves() for alpha in prices
]
table(
    pd.DataFrame({"α": prices, "leaves, ours": n_leaves, "leaves, scikit-learn": theirs}),
    "A tree of the zoo with noisy labels, pruned at each price.",
    index=False,
)
finding(
    n_leaves == theirs,
    """Our few lines prune just as scikit-learn's `ccp_alpha` does. In practice the price is chosen
    by cross-validation within the training rows.""",
)

# %% [markdown]
# ## Ours beside the essay's
#
# The essay is right about milk, for the tree that it fitted. Its account of how the learners differ
# is a common one, and leaves out the difference that matters here.

# %%
id3_first = xai.ID3Classifier().fit(X, y).tree_.root_feature
carts = [DecisionTreeClassifier(criterion="entropy", random_state=seed + i) for i in range(20)]
cart_first = pd.Series([xai.Tree.from_sklearn(cart.fit(X, y)).root_feature for cart in carts])
ledger(
    {
        "essay-milk-best": winners.loc["yes or no", "Gini"],
        "essay-only-metric": Measurement.mean_of(
            cart_first != id3_first,
            f"ID3 asks about {id3_first}, and CART about {cart_first.mode()[0]}.",
        ),
    }
)

# %% [markdown]
# ## Strengths and limits
#
# CART's yes-or-no questions take any number, and its pruning gives a whole series of trees from one
# fit. ID3's trees are shallower, and read well when the columns are a few categories. Both are
# greedy, both cut only along one column at a time, and a small change of rows can change either
# from the root down. One small, clean table cannot rank them.
#
# ## Further reading
#
# {cite:t}`hastie2009` derive CART in a few pages. {cite:t}`white1994` measure how both gain and the
# gain ratio favour many answers, and {cite:t}`quinlan1996` corrects a like bias towards numbers.
# {cite:t}`dietterich1998` explains why folds that share training rows make differences look surer
# than they are.
#
# ## Summary
#
# ID3 and CART differ less in how they score a question than in which questions they may ask. Many
# answers flatter a question, and depth flatters a tree. The gain ratio lessens the first fault, and
# pruning the second.

# %%
quiz(
    "A tree is right about every training row. What does that say about new rows?",
    right=("Very little", "The ticket tree was perfect in training and useless afterwards."),
    wrong={
        "It will be nearly as good": "A tree can memorise any table whose rows differ.",
        "It has certainly overfitted": "On the clean zoo, the perfect trees predicted well.",
    },
)
quiz(
    "Would CART ask about legs first if it used entropy?",
    right=(
        "No, it still picks milk",
        "Its questions have two answers, and as one of those legs gains less.",
    ),
    wrong={
        "Yes, it would then be ID3": "ID3 also differs in giving each answer a branch.",
        "Yes, entropy prefers numbers": "Neither measure sees whether a column holds numbers.",
    },
)
quiz(
    "The price of a leaf is raised. What happens to the pruned tree's training error?",
    right=(
        "It stays or rises",
        "Tests are removed, and each one could only have helped on those rows.",
    ),
    wrong={
        "It falls, since overfitting is cured": "The cure shows on held-out rows, if anywhere.",
        "It rises by the price of each leaf": (
            "The price is part of the cost, and not of the error."
        ),
    },
)
quiz(
    "Two learners differ by one point on average, and by five from fold to fold. Which is better?",
    right=(
        "These folds do not settle it",
        "The gap is small beside its spread, and the folds share their rows.",
    ),
    wrong={
        "The one with the higher mean": "Another shuffle could turn the order round.",
        "They are proved equal": "Failing to find a difference does not show that there is none.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "build", "easy", "10min"]
# Write `gain_ratio(answers, labels)`, from {eq}`gain-ratio`. A question with only one answer
# should get 0. Which comes first now: the ticket, legs or milk?


# %% tags=["solution"]
def gain_ratio(answers, labels):
    split_entropy = xai.entropy(answers)
    return xai.information_gain(answers, labels) / split_entropy if split_entropy else 0.0


# %% tags=["check"]
check_function(
    gain_ratio,
    case(list("xxyy"), list("aabb"), gives=1, hint="One bit asked, and one bit gained."),
    case([1, 2, 3, 4], list("aabb"), gives=1 / 2, hint="Divide by the entropy of the answers."),
    case(list("xxyy"), list("abab"), gives=0, hint="This question tells nothing."),
    case(list("xxxx"), list("aabb"), gives=0, hint="A question with one answer has no entropy."),
)
say(
    f"""Milk gets {gain_ratio(X["milk"], y):.2f}, legs {gain_ratio(X["legs"], y):.2f} and the ticket
    {gain_ratio(tickets, y):.2f}."""
)

# %% [markdown] tags=["exercise", "explore", "easy", "10min"]
# Rerun the chapter with `noise` set to 0. What becomes of the peak in the held-out curves, and why?

# %% [markdown] tags=["solution"]
# The curves rise and then stay level. With true labels, the late questions separate animals that
# really differ, and the tree soon runs out of mixed groups. Depth does harm when it is spent on
# noise.

# %% [markdown] tags=["exercise", "build", "hard", "30min"]
# *Reduced-error pruning* judges each test on rows that were held out. Here a leaf is a class, and
# any other tree is `(column, commonest, subtrees)`: the column that it asks about, the commonest
# class of its training rows, and a dictionary with a subtree for every answer. Write
# `reduced_error(tree, rows)`, where each held-out row is a pair of a dictionary of features and a
# class. Working up from the leaves, replace a test by its commonest class unless the test makes
# *fewer* errors on the rows that reach it. Give the pruned tree and its number of errors.


# %% tags=["solution"]
def reduced_error(tree, rows):
    if not isinstance(tree, tuple):
        return tree, sum(kind != tree for _, kind in rows)
    column, commonest, subtrees = tree
    pruned = {}
    as_test = 0
    for answer, subtree in subtrees.items():
        arriving = [(row, kind) for row, kind in rows if row[column] == answer]
        pruned[answer], errors = reduced_error(subtree, arriving)
        as_test += errors
    as_leaf = sum(kind != commonest for _, kind in rows)
    if as_test < as_leaf:
        return (column, commonest, pruned), as_test
    return commonest, as_leaf


# %% tags=["check"]
windy = ("wind", "out", {0: "out", 1: "in"})
rainy = ("rain", "out", {0: windy, 1: "in"})
shorter = ("rain", "out", {0: "out", 1: "in"})
breezy = ({"rain": 0, "wind": 1}, "in")
wet = ({"rain": 1, "wind": 0}, "in")
check_function(
    reduced_error,
    case(windy, [breezy], gives=(windy, 0), hint="This test makes fewer errors than its leaf."),
    case(windy, [breezy, (breezy[0], "out")], gives=("out", 1), hint="On a tie, the leaf wins."),
    case(windy, [], gives=("out", 0), hint="No row speaks for this test."),
    case(
        rainy,
        [wet, *[(breezy[0], "out")] * 2],
        gives=(shorter, 0),
        hint="Prune the subtrees first.",
    ),
)

# %% [markdown] tags=["exercise", "criticise", "medium", "10min"]
# A student writes: "I held out 25 animals. For ID3 I tried ten depths, and the best got 24 right.
# CART with its defaults got 23. So ID3 is four points better." Find three faults.

# %% [markdown] tags=["solution"]
# The test rows chose ID3's depth, so its score is the best of ten tries, and too high. CART got
# only one try. And four points is one animal on one split, far less than the spread between splits.
# Choose each learner's depth within the training rows, give both the same repeated folds, and
# report the difference with its spread.
