# %% [markdown]
# # Entropy and information gain
#
# A good question leaves us less unsure than we were. To compare questions we need a number for
# *unsure*. We work one out by hand on a table that fits on a postcard, and then take it to the zoo.

# %% [markdown] tags=["aims"]
# **You will learn** to compute **entropy**, **information gain** and **Gini impurity**, and how the
# two measures compare.
#
# **You need** logarithms, and [the zoo](01_meet_the_zoo.ipynb).

# %% tags=["parameters"]
question = "outlook"  # the column of the tennis table to work by hand

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, game, ledger, say, show_source, table
from xai_lib.show import colours, plots

# %% [markdown]
# ## How unsure are we?
#
# {cite:t}`quinlan1986` explained his method with fourteen days of weather. As the example is
# usually told, the question is on which days we play tennis.

# %%
weather, play = xai.load_dataset("play_tennis")
table(weather.assign(play=play), "Quinlan's example: one row for each day.", index=False)

# %% [markdown]
# An outcome with chance $p$ carries $\log_2(1/p)$ bits of surprise: none if it was certain, and one
# bit if it was a fair coin's. Entropy is the surprise that we expect on average. With $p_c$ for the
# share of class $c$ among the rows $S$,
#
# $$H(S) = \sum_c p_c \log_2 \frac{1}{p_c}$$ (entropy)
#
# A class with no rows adds nothing. The measure is Shannon's {cite}`shannon1948`, who made it for
# messages: $H$ is the fewest bits, on average, in which each row's class could be sent.

# %%
n_yes = (play == "yes").sum()
n_no = (play == "no").sum()
n = len(play)
before = n_yes / n * np.log2(n / n_yes) + n_no / n * np.log2(n / n_no)

# %%
say(rf"""
    We play on {n_yes} days and stay at home on {n_no}, so

    $$H = \tfrac{{{n_yes}}}{{{n}}} \log_2 \tfrac{{{n}}}{{{n_yes}}}
        + \tfrac{{{n_no}}}{{{n}}} \log_2 \tfrac{{{n}}}{{{n_no}}} = {before:.5f}$$

    bits. Here is the same sum in the library.""")
show_source(xai.entropy)

# %% [markdown]
# ## What is a question worth?
#
# A question $A$ sorts the rows into groups $S_v$, one for each answer $v$. Each group has an
# entropy of its own. Weigh each by its number of rows, $|S_v|$, and see how much has gone:
#
# $$\begin{aligned}
# &\mathrm{Gain}(S, A) \\
# &\quad = H(S) - \sum_v \frac{|S_v|}{|S|} H(S_v)
# \end{aligned}$$ (gain)
#
# Information theory calls this the *mutual information* of the answer and the class.

# %%
groups = pd.crosstab(weather[question], play)
groups["share of days"] = weather[question].value_counts(normalize=True)
groups["entropy"] = play.groupby(weather[question]).agg(xai.entropy)
after = (groups["share of days"] * groups["entropy"]).sum()
table(groups, f"The days, grouped by {question}.", digits=5)

# %%
finding(
    np.isclose(before, xai.entropy(play))
    and np.isclose(before - after, xai.information_gain(weather[question], play)),
    f"""Multiply the last two columns and add up: {after:.5f} bits are left. So asking about
    {question} gains {before:.5f} − {after:.5f} = **{round(before, 5) - round(after, 5):.5f}
    bits**, and
    `xai.information_gain` agrees. Now we can rank all four questions.""",
)

# %%
tennis_gains = weather.apply(xai.information_gain, labels=play).sort_values(ascending=False)
table(tennis_gains.to_frame("gain in bits").T, "What each first question is worth.", digits=5)

# %% [markdown]
# ## A second measure: Gini
#
# Draw two rows at random, putting the first back. Gini impurity is the chance that their classes
# differ:
#
# $$G(S) = \sum_c p_c (1 - p_c)$$ (gini)
#
# Like entropy it is zero for a *pure* group, one with a single class, and greatest when the classes
# are equally common. Put $G$ for $H$ in {eq}`gain`, and you have the gain in Gini that CART uses
# {cite}`breiman1984`.

# %%
differ = np.mean([a != b for a in play for b in play])
finding(
    np.isclose(differ, xai.gini(play)),
    f"Of all the pairs of days, {differ:.4f} differ in whether we play, and `xai.gini` agrees.",
)

# %% tags=["hide-input"]
mixes = [[True] * k + [False] * (100 - k) for k in range(101)]
class_counts = range(1, 11)
fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 3))
for measure, name, line in [(xai.entropy, "entropy, in bits", "-"), (xai.gini, "Gini", "--")]:
    left.plot(np.linspace(0, 1, 101), [measure(mix) for mix in mixes], line, label=name)
    right.plot(class_counts, [measure(range(k)) for k in class_counts], line, marker="o")
left.set(title="Two classes", xlabel="share of one class", ylabel="impurity")
right.set(title="Equally common classes", xlabel="number of classes", ylabel="impurity")
plots.legend_above(fig, left)
figure(
    fig,
    "With two classes the measures have nearly the same shape. With more, entropy keeps growing, "
    "while Gini can never reach 1.",
    alt="Left: two arches, entropy peaking at 1 and Gini at one half. Right: entropy rises past 3 "
    "at ten classes, and Gini levels off below 1.",
)

# %% [markdown]
# ## Back to the zoo
#
# We score every first question by both measures.

# %%
X, y = xai.load_dataset("zoo")
by_entropy = X.apply(xai.information_gain, labels=y).sort_values(ascending=False)
by_gini = X.apply(xai.information_gain, labels=y, impurity=xai.gini)[by_entropy.index]

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 4.6), sharey=True)
plots.bars(left, by_entropy, "gain in entropy, in bits")
plots.bars(right, by_gini, "gain in Gini", colours.ORANGE)
figure(
    fig,
    "Each first question on Zoo, with one group for every answer.",
    alt=f"Two bar charts of gain. {by_entropy.idxmax()} leads by entropy and {by_gini.idxmax()} "
    "by Gini.",
)

# %%
agreement = by_entropy.corr(by_gini, method="spearman")
finding(
    list(by_entropy.index[:2]) == ["legs", "milk"]
    and by_gini.idxmax() == "legs"
    and agreement > 0.9,
    f"""The zoo starts with {xai.entropy(y):.4f} bits, and the two measures rank the questions much
    alike (rank correlation {agreement:.2f}). But look at the top. By entropy the winner is not
    milk, with {by_entropy["milk"]:.4f} bits. It is **legs**, with {by_entropy["legs"]:.4f}. Keep
    that in mind: [chapter 4](04_id3_against_cart.ipynb) explains it.""",
)

# %% [markdown]
# ## Your turn
#
# Choose a question, see what it gains, and follow one of its answers. Can you reach a single type
# in two questions? Does the best question stay the same from group to group?

# %%
game(
    X,
    y,
    still=xai.ID3Classifier(max_depth=1).fit(X[["milk"]], y).tree_,
    caption="The game of questions on Zoo. Every answer leads to a smaller zoo.",
    alt="The question about milk parts the mammals from all the other animals.",
)

# %% [markdown]
# ## Ours beside the essay's
#
# The essay says that entropy gives higher values, and that Gini stays below 1. We try both on every
# group that any one question makes.

# %%
all_groups = [group for name in X for _, group in y.groupby(X[name])]
excess = [xai.entropy(group) - xai.gini(group) for group in all_groups if group.nunique() > 1]
largest_gini = max(map(xai.gini, [*all_groups, range(1000)]))
ledger({"essay-entropy-higher": min(excess), "essay-gini-below-1": largest_gini})

# %% [markdown]
# ## Strengths and limits
#
# Gain is quick to work out from counts, needs no scaling, and gives credit to a question that helps
# only a little. It looks one question ahead, so it misses two that matter only together. And it
# favours questions with many answers, as chapter 4 will show.
#
# ## Further reading
#
# Chapter 2 of {cite:t}`cover2006` proves the properties of entropy and mutual information.
# {cite:t}`mitchell1997` teaches trees with this same table.
#
# ## Summary
#
# Entropy measures how mixed the classes are. Information gain is the entropy that a question
# removes. Gini usually ranks questions as entropy does, though not always. On the zoo they agree on
# the best.

# %%
quiz(
    "A question splits the rows into two groups, each with the same mix of classes as the whole. "
    "What is its gain?",
    right=("Zero", "Each group is exactly as uncertain as the whole was."),
    wrong={
        "One bit": "The answer may carry a bit, but it says nothing about the class.",
        "Half the entropy": "The groups are smaller, but entropy depends on shares and not sizes.",
    },
)
quiz(
    "Which group has the higher entropy: 5 yes and 5 no, or 500 yes and 500 no?",
    right=("They are equal", "Both have shares of a half, and so one bit."),
    wrong={
        "The larger": "Entropy is the surprise for one row, however many there are.",
        "The smaller": "Its shares are less surely known, but entropy takes them as they are.",
    },
)
quiz(
    "Can one of a question's groups have more entropy than the whole?",
    right=(
        "Yes",
        "Only the weighted mean of the groups cannot rise. From 9 and 1, split off 1 and 1.",
    ),
    wrong={
        "No, since gain is never negative": (
            "That holds for the weighted mean, and not for each group."
        ),
        "No, smaller groups are always purer": "A small group can be an even mix.",
    },
)
quiz(
    "What is the highest entropy that eight classes can have?",
    right=("3 bits", "With equal shares, each outcome is a surprise of 3 bits."),
    wrong={
        "1 bit": "That is the limit for two classes.",
        "8 bits": "Each further bit doubles the number of classes that it can tell apart.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "calculate", "easy", "5min"]
# With pencil and paper, find the entropy of a bag of four red balls, two green, one blue and one
# white. Call it `bits`.

# %% tags=["solution"]
# The surprises are 1, 2, 3 and 3 bits, with chances 1/2, 1/4, 1/8 and 1/8.
# The entropy is their weighted sum: 1.75 bits.
bits = 1 / 2 + 2 / 4 + 3 / 8 + 3 / 8

# %% tags=["check"]
check(bits, xai.entropy(list("rrrrggbw")), "Use logarithms to base 2, weighed by each share.")

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Suppose that the day is sunny. Which question is best now? Call its name `next_question`.

# %% tags=["solution"]
sunny = weather["outlook"] == "sunny"
next_question = weather[sunny].apply(xai.information_gain, labels=play[sunny]).idxmax()

# %% tags=["check"]
check(next_question, "humidity", "Keep only the sunny days, in the features and in the labels.")

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# A tree learner keeps counts, not rows. Write `gain_from_counts(counts)` without the library.
# `counts` has a list for each answer, with the number of rows of each class: the outlook is
# `[[2, 3], [4, 0], [3, 2]]`. An answer may have no rows.


# %% tags=["solution"]
def gain_from_counts(counts):
    def total_bits(group):  # its entropy times its size, so that an empty group adds nothing
        return sum(n * np.log2(sum(group) / n) for n in group if n)

    whole = np.sum(counts, axis=0)
    return (total_bits(whole) - sum(map(total_bits, counts))) / whole.sum()


# %% tags=["check"]
check_function(
    gain_from_counts,
    case([[3, 1], [1, 3]], gives=0.1887, hint="Use logarithms to base 2."),
    case([[2, 3], [4, 0], [3, 2]], gives=0.2467, hint="Weigh by size, and skip a count of zero."),
    case([[1, 2], [2, 4]], gives=0, hint="Both groups have the mix of the whole."),
    case([[2, 0, 0], [0, 0, 0], [0, 1, 1]], gives=1, hint="An empty group adds nothing."),
)

# %% [markdown] tags=["exercise", "build", "medium", "20min"]
# A number can be asked whether it is above a threshold. Write `best_threshold(values, labels)`,
# which tries the midpoint between each two neighbouring *different* values, and gives the one with
# the highest gain. Of equal ones take the lowest. If there is none to try, give `None`. You may use
# `xai.information_gain(answers, labels)`.


# %% tags=["solution"]
def best_threshold(values, labels):
    distinct = np.unique(values)
    midpoints = (distinct[:-1] + distinct[1:]) / 2
    gains = [round(xai.information_gain(np.array(values) > t, labels), 9) for t in midpoints]
    return midpoints[np.argmax(gains)] if gains else None


# %% tags=["check"]
check_function(
    best_threshold,
    case([1, 2, 6, 8], list("aabb"), gives=4, hint="Give a midpoint, not one of the values."),
    case([9, 1, 5, 3], list("baaa"), gives=7, hint="The values need not come in order."),
    case([1, 1, 3, 3], list("abbb"), gives=2, hint="No threshold lies between equal values."),
    case([1, 2, 3], list("aba"), gives=1.5, hint="Of equal gains, take the lowest threshold."),
    case([4, 4], list("ab"), gives=None, hint="There is nothing to try here."),
)

# %% [markdown] tags=["exercise", "prove", "hard", "25min"]
# Prove that the gain of {eq}`gain` is never negative. When is it zero? You may use that
# $\ln t \le t - 1$, with equality only at $t = 1$. Start by writing the gain as one sum over the
# answers $v$ and the classes $c$.

# %% [markdown] tags=["solution"]
# Let $p_{vc}$ be the share of rows with the answer $v$ and the class $c$, and $p_v$ and $p_c$ its
# totals. Then $H(S) = -\sum p_{vc} \log_2 p_c$, and the entropy that is left is
# $-\sum p_{vc} \log_2 (p_{vc} / p_v)$. So minus the gain is
# $\sum p_{vc} \log_2 (p_v \, p_c / p_{vc})$, over the pairs that occur.
#
# By the inequality, that is at most $\sum (p_v \, p_c - p_{vc}) / \ln 2$. The $p_{vc}$ add up to 1,
# and the products to at most 1, so it is at most 0. The gain is zero exactly when
# $p_{vc} = p_v \, p_c$ throughout: every group has the mix of the whole.
