# %% [markdown]
# # Is the small tree telling the truth?
#
# A tree that explains a network makes a promise: *this is what the network would say*. We can test
# that promise. Give both the same new patients, and count how often they agree.

# %% [markdown] tags=["aims"]
# **You will learn** to tell **fidelity** from **accuracy**, to set a score beside its **majority
# baseline**, and to put an interval on a difference.
#
# **You need** [the three couplings](08_from_neurons_to_a_tree.ipynb).

# %% tags=["parameters"]
data = "cleveland"  # the substitute that the ledger uses; all four are shown
splits = 50
rate = 0.2
intervals = 5
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, ledger, points, say, table
from xai_lib.show import colours, plots
from xai_lib.studies import bypass, neurons
from xai_lib.studies.claims import Measurement
from xai_lib.surrogate.measuring import measures
from xai_lib.surrogate.measuring.intervals import half_width, ratio

# %% [markdown]
# ## Two kinds of being right
#
# Accuracy compares a model with the true labels. Fidelity compares it with the network. Take $n$
# test rows $x_i$ with the true labels $y_i$, and write $f$ for the network and $g$ for the tree.
# With $[\cdot]$ for 1 if a statement is true and 0 if not,
#
# $$\mathrm{accuracy} = \frac1n \sum_i \, [\, g(x_i) = y_i \,]$$ (accuracy)
#
# $$\mathrm{fidelity} = \frac1n \sum_i \, [\, g(x_i) = f(x_i) \,]$$ (fidelity)
#
# An explanation needs the second: where the network is wrong, a faithful tree is wrong with it. The
# baseline for fidelity is a tree of one leaf, which always gives the network's commonest answer on
# the training rows. **Everything on this page uses substitute data.**

# %%
trials = {
    name: neurons.trials(name, splits, seed, rate, intervals, new_patients=True)
    for name in dict.fromkeys([data, *bypass.SUBSTITUTES])
}
first = trials[data][0]
patients = pd.DataFrame({"truth": first.y_test[:8].to_numpy()})
patients["network"] = first.network.predict(first.X_test[:8])
patients["tree from neurons"] = first.from_neurons.predict(first.X_test[:8])
right = (patients["tree from neurons"] == patients["truth"]).sum()
faithful = (patients["tree from neurons"] == patients["network"]).sum()

# %%
table(patients, "Eight test patients.", index=False)
finding(
    faithful / 8 == measures.fidelity(first.from_neurons, first.network, first.X_test[:8]),
    f"""The tree matches the first column {right} times and the second {faithful} times. Out of
    eight, those are its accuracy and its fidelity.""",
)

# %% [markdown]
# ## Enough splits
#
# With 32 test patients, one patient is worth three points, so ten splits settle little. We run many
# more, and draw a fresh 112 patients for each. That makes the trials independent, so we can give
# each mean a 95% **confidence interval**. If $m$ trials have the mean $\bar d$ and the standard
# deviation $s$, it is
#
# $$\bar d \; \pm \; t_{m-1} \frac{s}{\sqrt m}$$ (student-interval)
#
# Here $t_{m-1}$ is the 97.5% point of Student's distribution: 2.78 for five trials, and nearly 2
# for fifty. The library calls the second term `half_width`. Every verdict of ours on something
# random rests on such an interval.

# %% tags=["hide-input"]
by_hand = 2.776 * np.std([1, 2, 3, 4, 5], ddof=1) / np.sqrt(5)
finding(
    np.isclose(half_width([1, 2, 3, 4, 5]), by_hand, atol=1e-3),
    f"For trials of 1, 2, 3, 4 and 5, the formula and the library both say 3 ± {by_hand:.2f}.",
)

# %% [markdown]
# If a difference's interval excludes zero, chance is an unlikely cause. It speaks of further draws
# from these tables, and not of other hospitals.
#
# There are two controls. One always gives the commonest class. The other is the tree from examples,
# pruned to at most as many leaves as the tree from neurons has.

# %%
scores = pd.concat({name: neurons.scores(runs) for name, runs in trials.items()}, names=["data"])
wide = scores.reset_index().pivot(index=["data", "split"], columns="model")
models = ["network", "neurons", "relabelled", "artificial", "examples", "examples, same size"]
models += ["majority"]

# %% tags=["hide-input"]
tints = {"neurons": colours.RED, "majority": colours.GREY}
for measure, judge in {"accuracy": "the true labels", "fidelity": "the network"}.items():
    fig, axes = plt.subplots(2, 2, figsize=(6.6, 4.6), sharey=True, sharex=True)
    for ax, name in zip(axes.flat, bypass.SUBSTITUTES, strict=True):
        by_split = wide.loc[name, measure][models]
        plots.intervals(ax, by_split.mean(), by_split.apply(half_width), tints)
        ax.axvline(by_split["majority"].mean(), color=colours.GREY, ls="--", lw=1)
        ax.set(title=name, xlim=(0.4, 1.15), xticks=[0.4, 0.6, 0.8, 1])
    fig.supxlabel(f"{measure}: agreement with {judge}", fontsize=10)
    figure(
        fig,
        f"Mean {measure} over {splits} splits on test rows, with 95% intervals. The dashed line is "
        "the majority baseline. Substitute data.",
        alt=f"The {measure} of the network, five trees and the majority class on four tables.",
    )

# %% [markdown]
# Every model meets the same patients in a split, so differences are best taken split by split.

# %%
fidelity = wide["fidelity"]
gaps = fidelity[["majority", "examples, same size", "relabelled"]].rsub(fidelity["neurons"], axis=0)
mean = gaps.groupby("data").mean()
margin = gaps.groupby("data").agg(half_width)
table(
    mean.map(points) + " ± " + (100 * margin).map("{:.1f}".format),
    "The fidelity of the tree from neurons minus that of each rival, in points. Substitute data.",
)

# %%
level = fidelity.groupby("data").mean()
accuracy = wide["accuracy"].groupby("data").mean()
learnt = accuracy["network"] - accuracy["majority"]
finding(
    (mean + margin)["examples, same size"].max() < 0,
    f"""On our four substitute tables, the tree grown from the neurons agrees with its network on
    {level["neurons"].min():.0%} to {level["neurons"].max():.0%} of new rows. A tree of the same
    size that never saw the network agrees more often, by
    {-100 * mean["examples, same size"].max():.0f} to {-100 * mean["examples, same size"].min():.0f}
    points.""",
    headline="The small tree is not the faithful one",
)
finding(
    (mean - margin).loc[["cleveland", "lymphography", "wisconsin"], "majority"].min() > 0
    and (mean + margin).loc["synthetic", "majority"] < 0,
    """It does know something: on the three real tables it beats the majority baseline. On the
    synthetic table, where one class dominates, a single leaf would describe the network better.""",
)
finding(
    learnt["cleveland"] < 0.04 and learnt["wisconsin"] > 0.2,
    f"""Look at the networks too. On Cleveland the network is right on
    {accuracy.loc["cleveland", "network"]:.0%} of the rows and the majority class on
    {accuracy.loc["cleveland", "majority"]:.0%}, so there the trees copy a network that has learnt
    next to nothing. Wisconsin is the fairer test. Its network leads the majority class by
    {100 * learnt["wisconsin"]:.0f} points, and the tree from neurons has a fidelity of
    {level.loc["wisconsin", "neurons"]:.0%}, against {level.loc["wisconsin", "relabelled"]:.0%} for
    the relabelled tree.""",
)

# %% [markdown]
# Three causes are likely, and we have not told them apart. The neurons are few. Each began as a
# mistake, so they are a poor sample of the patients. And the learner sees only the points, and not
# the regions that they claim.
#
# ## Size against fidelity
#
# Perhaps the other trees win only by being larger. We prune each to the same budgets.

# %%
budgets = [1, 2, 3, 4, 6, 8, 12, 16]
runs = []
for split, trial in enumerate(trials[data]):
    answers = trial.network.predict(trial.X_test)
    for name in models[1:5]:
        for budget in budgets:
            small = trial.trees[name].prune(budget)
            runs.append((name, split, budget, np.mean(small.predict(trial.X_test) == answers)))
runs = pd.DataFrame(runs, columns=["model", "split", "budget", "fidelity"])
curves = runs.pivot(index=["model", "split"], columns="budget", values="fidelity")

# %% tags=["hide-input"]
fig, ax = plt.subplots()
looks = zip([colours.RED, colours.BLUE, colours.GREEN, colours.ORANGE], plots.MARKERS, strict=False)
for name, (colour, marker) in zip(models[1:5], looks, strict=True):
    curve = curves.loc[name]
    plots.band(ax, curve, name, colour, marker, spread=curve.apply(half_width))
ax.set(xlabel="most leaves allowed", ylabel="fidelity on test rows", xticks=budgets)
plots.legend_above(fig, ax)
figure(
    fig,
    f"Each kind of tree, pruned to a budget, with 95% intervals. On {bypass.SUBSTITUTES[data]}.",
    alt="Four rising curves. The one for neurons is the lowest.",
)
table(
    wide["leaves"].groupby("data").mean()[models[1:6]],
    "Mean number of leaves before any budget. Substitute data.",
    digits=1,
)

# %%
nodes = 2 * wide["leaves"].groupby("data").mean() - 1
saving = nodes["examples"] / nodes["neurons"]
by_budget = curves.groupby(level=0).mean()
say(
    f"""Over all these draws, the tree from examples has {saving.min():.1f} to {saving.max():.1f}
    times the nodes of the tree from neurons, and {saving["cleveland"]:.1f} times on Cleveland. The
    last chapter's ratios came from one draw each, and these are the ones to trust."""
)
finding(
    (by_budget.loc["relabelled"] > by_budget.loc["neurons"]).all(),
    f"""Size is not the reason. The tree from relabelled rows is ahead at every budget, and with
    only 3 leaves it has a fidelity of {by_budget.loc["relabelled", 3]:.0%}, where the tree from
    neurons reaches {by_budget.loc["neurons"].max():.0%} at best.""",
)

# %% [markdown]
# ## Is the planted rule found?
#
# In the synthetic table we know the truth. A patient improves unless `number 1` is above 60 and
# `flag 1` is set; among the rest, `number 2` decides. The other 27 columns are noise. We test each
# model on many fresh rows without label noise.

# %%
fresh = bypass.synthetic_patients(2000, np.random.default_rng(seed))[0]
rule = bypass.planted_rule(fresh)
results = []
for trial in trials["synthetic"]:
    results.append(("network", np.mean(trial.network.predict(fresh) == rule), np.nan))
    for name, tree in trial.trees.items():
        top_tests = [node.test for node, _ in tree.cut(2).walk() if node.test]
        top_features = {tree.schema.names[test.feature] for test in top_tests}
        follows = np.mean(tree.predict(fresh) == rule)
        results.append((name, follows, top_features >= set(bypass.PLANTED_FEATURES[:2])))
columns = ["agrees with the rule", "asks both main questions first"]
results = pd.DataFrame(results, columns=["model", *columns]).set_index("model").astype(float)
results = results.groupby("model", sort=False).mean()
results.loc["majority"] = [rule.value_counts(normalize=True).max(), np.nan]

# %%
table(results, "Shares of fresh rows, and shares of splits. Synthetic data.", digits=2)
finding(
    results.loc["network", columns[0]] < results.loc["majority", columns[0]]
    and results.loc["examples", columns[1]] > 2 * results.loc["neurons", columns[1]],
    f"""The tree from examples starts with the right two questions in
    {results.loc["examples", columns[1]]:.0%} of the splits, and the tree from neurons in
    {results.loc["neurons", columns[1]]:.0%}. But the network has not learnt the rule either: it
    follows it on {results.loc["network", columns[0]]:.0%} of the rows, less than the majority class
    does, because the noise columns swamp its distances. So a tree that showed the planted
    rule exactly would describe the data, and that share would be its fidelity to the network.""",
)

# %% [markdown]
# ## Ours beside the paper's
#
# The paper made its own comparison of accuracy, in pages that we do not have. On its patients the
# result may well have been different. We can test two of its claims. One is that the tree gives
# insight into the network, and we ask only that it beat the majority baseline. The other is that
# trees from examples are *much bigger*, which we take as twice the nodes. The paper's own ratio is
# about four.


# %% tags=["hide-input"]
def times_bigger(name):
    nodes = 2 * wide.loc[name, "leaves"] - 1
    value, low, high = ratio(
        nodes["examples"].to_numpy(), nodes["neurons"].to_numpy(), np.ones(splits)
    )
    return Measurement(value, runs=splits, low=low, high=high)


for name, ending in [(data, ""), ("wisconsin", "-wisconsin")]:
    ledger(
        {
            f"1992-insight{ending}": gaps.loc[name, "majority"],
            f"1992-much-bigger{ending}": times_bigger(name),
        },
        substitute=bypass.SUBSTITUTES[name],
    )

# %% [markdown]
# ## Strengths and limits
#
# Fidelity needs no true labels, works for any pair of models, and has a plain baseline. But it is
# an average over the rows that you happened to test, and says nothing of other rows. Nor does it
# show that the tree reasons as the network does: only that they answer alike.
#
# ## Further reading
#
# {cite:t}`zhou2004` argues that fidelity and accuracy are different goals, and that a method should
# say which it has. {cite:t}`rudin2019` objects that an explanation with less than perfect fidelity
# is sometimes wrong, and that we should build interpretable models instead. {cite:t}`nadeau2003`
# show how intervals must widen when splits of one table are to speak for the population behind it.
#
# ## Summary
#
# The paper saw early that a tree can speak for a network. On our substitutes, a way that the paper
# names and passes over is more faithful than the neurons: ask the network about realistic rows.
# With so few rows it does not clearly beat a tree that never saw the network. But it works for any
# model, and can use as many rows as we care to ask about.

# %%
quiz(
    "A network is right about 70% of new rows. What accuracy has a tree of perfect fidelity?",
    right=("70%", "It gives the same answers, mistakes included."),
    wrong={
        "100%": "Fidelity compares with the network, and not with the truth.",
        "We cannot tell": "Perfect fidelity leaves it no freedom.",
    },
)
quiz(
    "What do you need in order to measure fidelity?",
    right=("Rows, and both models' answers", "The truth plays no part in it."),
    wrong={
        "Rows with their true labels": "Those are for accuracy.",
        "The network's weights": "Its answers are enough.",
    },
)
quiz(
    "About how many independent trials does it take to halve the interval of fifty?",
    right=("200", "The width falls with the square root of their number."),
    wrong={
        "100": "That narrows it only by a factor of 1.4.",
        "25": "Fewer trials widen it.",
    },
)
quiz(
    "The intervals of two trees' mean fidelities overlap. Can one still be clearly ahead?",
    right=(
        "Yes, split by split",
        "A hard split lowers both, and that cancels in their difference.",
    ),
    wrong={
        "No, overlap means no difference": "It is the difference's own interval that decides.",
        "Only with more splits": "The same splits may be enough, once they are paired.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "calculate", "easy", "5min"]
# With two classes, a network and a tree are each right about 80% of the rows. What is the lowest
# fidelity that the tree could have? Call it `lowest`, as a share.

# %% tags=["solution"]
# At worst, their mistakes never fall on the same row.
lowest = 1 - 0.2 - 0.2

# %% tags=["check"]
check(lowest, 0.6, "They disagree wherever exactly one of them is wrong.")

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Suppose that we had stopped at ten splits, as the paper did. From `gaps.loc[data, "majority"]`,
# find the half-width of the interval for the first ten, and call it `wide_margin`.

# %% tags=["solution"]
ten = gaps.loc[data, "majority"][:10]
say(f"We would have had {points(ten.mean())} ± {100 * half_width(ten):.1f} points.")
wide_margin = half_width(ten)

# %% tags=["check"]
check(wide_margin, half_width(gaps.loc[data, "majority"].head(10)), "Use half_width.")

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# Cohen's $\kappa$ builds a baseline into the score. Let $F$ be the fidelity, and $F_0$ the fidelity
# expected if the two lists of answers were shuffled: the sum over the classes of the product of
# their shares in the two lists. Then $\kappa = (F - F_0) / (1 - F_0)$. Write `kappa(network, tree)`
# for two lists of answers. If $F_0 = 1$, give 0.


# %% tags=["solution"]
def kappa(network, tree):
    network = np.array(network)
    tree = np.array(tree)
    by_chance = sum(np.mean(network == label) * np.mean(tree == label) for label in set(network))
    if by_chance == 1:
        return 0.0
    return (np.mean(network == tree) - by_chance) / (1 - by_chance)


# %% tags=["check"]
check_function(
    kappa,
    case(list("aabb"), list("aabb"), gives=1, hint="A perfect copy gets 1."),
    case(list("aaab"), list("aaaa"), gives=0, hint="Use the shares of both lists."),
    case(list("aabc"), list("abbc"), gives=7 / 11, hint="Add a product for every class."),
    case(list("aa"), list("aa"), gives=0, hint="Two constants agree by chance alone."),
)

# %% [markdown] tags=["exercise", "build", "medium", "20min"]
# Student's interval assumes a bell curve. A *sign-flip test* does not. If two methods are equally
# good, each split's difference was as likely to have the other sign. Write
# `sign_flip_p(differences)`, which tries every way to give them signs, and returns the share whose
# sum is at least as far from zero as the real sum. The differences are at most a dozen whole
# numbers.


# %% tags=["solution"]
def sign_flip_p(differences):
    sums = np.zeros(1)
    for difference in differences:  # each one doubles the list of possible sums
        sums = np.concatenate([sums + difference, sums - difference])
    return np.mean(np.abs(sums) >= abs(sum(differences)))


# %% tags=["check"]
check_function(
    sign_flip_p,
    case([1, 2, 3], gives=2 / 8, hint="Count both directions, and the real signs too."),
    case([-3, -2, 1], gives=4 / 8, hint="The real sum may be negative."),
    case([2, -2], gives=1, hint="Every sum is at least as far from zero as zero is."),
    case([1] * 6, gives=2 / 64, hint="There are 2 to the power n ways."),
)

# %% [markdown] tags=["exercise", "criticise", "medium", "10min"]
# A team reports a fidelity of 96%. They measured it only on the test patients whom the network gets
# right, "since its errors are noise". A rival's paper has 91%, on all its test patients and with
# another network. The team claims the better method. What is wrong?

# %% [markdown] tags=["solution"]
# The rows that they dropped are those near the network's borders, where a tree agrees least, and
# those that an explanation is most needed for. On the rest, fidelity is the same as accuracy, so a
# tree that never saw the network could score as well. And another network may be harder to copy.
# Compare both methods on one network and all the same rows, split by split.
