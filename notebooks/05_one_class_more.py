# %% [markdown]
# # One class more than you need
#
# The essay closes with a story. A network that knew two kinds of bird was shown a third, and called
# it a magpie. Trained again with more classes than it needed, it got it right. The moral: for $x$
# classes, train on at least $x + 1$. How far does that cure reach? The field calls the problem
# *open-set recognition* {cite}`scheirer2013`.

# %% [markdown] tags=["aims"]
# **You will learn** why a classifier is confident about things that it has never seen, and what an
# "other" class can and cannot do about it.
#
# **You need** the idea of [held-out rows](04_id3_against_cart.ipynb).

# %% tags=["parameters"]
known = [3, 5]  # the two digits that we care about
n_rows = 100  # training pictures for each class, "other" included
n_seeds = 5
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from xai_lib.publish.exercises import case, check, check_function, quiz
from xai_lib.publish.page import figure, finding, in_words, ledger, say, table
from xai_lib.show import colours, plots
from xai_lib.studies.claims import Measurement

# %% [markdown]
# ## Digits for birds
#
# The photographs are not available, so **everything on this page uses substitute data**: the small
# handwritten digits of E. Alpaydin that come with scikit-learn. Two digits play the magpie and the
# parrot. The rest are outsiders.

# %%
pixels, digits = load_digits(return_X_y=True)
pixels = pixels / pixels.max()
outsiders = [digit for digit in range(10) if digit not in known]

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 10, figsize=(6.6, 1.1))
for ax, digit in zip(axes, known + outsiders, strict=True):
    tint = "Blues" if digit in known else "Greys"
    ax.imshow(pixels[digits == digit][0].reshape(8, 8), cmap=tint)
    ax.set(title=str(digit), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
figure(fig, "The known digits, in blue, and the outsiders.", alt="Ten digits of 8 by 8 pixels.")

# %% [markdown]
# A small neural network learns the known digits. For now, take it as a box that turns a picture $x$
# into a score $z_c$ for each class $c$. The **softmax** makes probabilities of the scores:
#
# $$p_c(x) = \frac{e^{z_c}}{\sum_k e^{z_k}}$$ (softmax)
#
# The network answers with the likeliest class, and that probability is its *confidence*:
#
# $$\mathrm{confidence}(x) = \max_c \; p_c(x)$$ (confidence)
#
# The sum runs over the classes that it knows, so the probabilities add up to 1 whatever it is
# shown. By hand: scores of 5 and 2 give a confidence of $1 / (1 + e^{-3})$, or about 0.95. So do
# scores of −5 and −8. Only their difference counts.
#
# If we name some `others`, it also gets a class made of them, with as many pictures as each known
# class has, as in the essay. It is always tested on pictures that it has not seen.


# %%
def trial(others, seed):
    train, test = train_test_split(np.arange(len(digits)), stratify=digits, random_state=seed)
    classes = {str(digit): [digit] for digit in known}
    if others:
        classes["other"] = others
    rows = [train[np.isin(digits[train], members)][:n_rows] for members in classes.values()]
    labels = np.repeat(list(classes), [len(part) for part in rows])
    network = MLPClassifier((32,), solver="lbfgs", max_iter=500, random_state=seed)
    network.fit(pixels[np.concatenate(rows)], labels)
    answers = network.predict(pixels[test])
    confidence = network.predict_proba(pixels[test]).max(axis=1)
    return pd.DataFrame({"digit": digits[test], "answer": answers, "confidence": confidence})


def trials(others):
    runs = [trial(others, s).assign(seed=s) for s in range(seed, seed + n_seeds)]
    return pd.concat(runs, ignore_index=True)


# %% [markdown]
# ## Two classes and a stranger

# %% tags=["hide-input"]
tiny = MLPClassifier((), solver="lbfgs", max_iter=500, random_state=seed)
tiny.fit(pixels[digits < 3], digits[digits < 3])
odds = np.exp(pixels @ tiny.coefs_[0] + tiny.intercepts_[0])
finding(
    np.allclose(odds / odds.sum(axis=1, keepdims=True), tiny.predict_proba(pixels)),
    "On a small network of three classes, the softmax above gives scikit-learn's probabilities.",
)

# %%
two_classes = trials(others=[])
inside = two_classes[two_classes["digit"].isin(known)]
outside = two_classes[two_classes["digit"].isin(outsiders)]
accuracy = (inside["answer"] == inside["digit"].astype(str)).mean()
sure_and_wrong = (outside["confidence"] >= 0.9).mean()

# %%
finding(
    accuracy > 0.9 and sure_and_wrong > 0.5,
    f"""The network is right about {accuracy:.1%} of new pictures of {in_words(known)}. It is wrong
    about every outsider, since it has no other answer to give. The surprise is its confidence: for
    {sure_and_wrong:.0%} of the outsiders it is at least 90% sure. Its probabilities say which of
    two classes fits *better*, and not whether either one fits.""",
)

# %% [markdown]
# ## The cure, and its limit
#
# First we let the extra class see every kind of outsider. Then comes a harder test, which is ours.
# The essay says that one more class is needed, and never that it is always enough. So we keep one
# kind out of training altogether, and ask about that kind.


# %%
def called_other(results, digit):
    pictures = results[results["digit"] == digit]
    return (pictures["answer"] == "other").groupby(pictures["seed"]).mean()


def trials_without(digit):
    return trials(others=[other for other in outsiders if other != digit])


everyone = trials(others=outsiders)
seen = pd.DataFrame({digit: called_other(everyone, digit) for digit in outsiders})
unseen = pd.DataFrame({digit: called_other(trials_without(digit), digit) for digit in outsiders})

# %% tags=["hide-input"]
fig, ax = plt.subplots()
for shift, shares, label, colour in [
    (-0.2, seen, "this digit was in the extra class", colours.BLUE),
    (0.2, unseen, "this digit was never seen", colours.ORANGE),
]:
    spread = [shares.mean() - shares.min(), shares.max() - shares.mean()]
    places = np.arange(len(outsiders)) + shift
    bar = {"yerr": np.abs(spread), "ecolor": colours.INK, "color": colour, "label": label}
    ax.bar(places, shares.mean(), 0.38, **bar)
ax.set_xticks(range(len(outsiders)), outsiders)
ax.set(xlabel="outsider", ylabel="share called “other”")
plots.legend_above(fig, ax)
figure(
    fig,
    f"How often an outsider is recognised as one. Whiskers span {n_seeds} seeds. Substitute data.",
    alt=f"Pairs of bars for each outsider. The drop when it was never seen is largest for "
    f"{(seen - unseen).mean().idxmax()}.",
)

# %%
hardest = unseen.mean().idxmin()
finding(
    seen.mean(axis=None) > 0.85 and unseen[hardest].mean() < seen[hardest].mean() - 0.2,
    f"""An "other" class catches {seen.mean(axis=None):.0%} of the outsiders of kinds that it was
    trained on, and {unseen.mean(axis=None):.0%} of kinds that it never saw. For the digit {hardest}
    the share falls from {seen[hardest].mean():.0%} to {unseen[hardest].mean():.0%}. (Digits stand
    in for the essay's birds.)""",
    headline="“Other” is just another class",
)

# %% [markdown]
# The cure also has a price. Some pictures of the known digits are now turned away, or taken for
# each other.

# %%
of_known_digits = everyone[everyone["digit"].isin(known)]
confusion = pd.crosstab(of_known_digits["digit"], of_known_digits["answer"], normalize="index")
table(confusion, "What the known digits are called once there is an extra class, as shares.")

# %% [markdown]
# ## Ours beside the essay's

# %% tags=["hide-input"]
right = inside["answer"] == inside["digit"].astype(str)
by_seed = {
    "essay-known-classes": right.groupby(inside["seed"]).mean(),
    "essay-forced": (outside["confidence"] >= 0.9).groupby(outside["seed"]).mean(),
    "essay-other-class": seen.mean(axis=1),
    "essay-robust": unseen.mean(axis=1),
}
ledger(
    {name: Measurement.mean_of(runs, within=(0, 1)) for name, runs in by_seed.items()},
    substitute="handwritten digits",
)

# %% [markdown]
# ## Strengths and limits
#
# An extra class needs no new algorithm, and catches most outsiders of the kinds that it was shown.
# It needs examples of those kinds, costs a little on the known classes, and promises nothing about
# a kind that nobody foresaw. Small digits are also far simpler than photographs.
#
# ## Further reading
#
# {cite:t}`chow1970` works out when a classifier should refuse to answer. {cite:t}`nguyen2015` make
# pictures of nothing about which networks are certain, and {cite:t}`hein2019` prove that a common
# kind of network grows surer as it moves away from its data.
#
# ## Summary
#
# The essay's advice is good, and it is no guarantee. A model answers everywhere, but it has only
# learnt about the places where its data was.

# %%
quiz(
    "A two-class network gives a picture a probability of 0.99 for “3”. What follows?",
    right=("It prefers 3 to its one other class", "The probabilities are shared between just two."),
    wrong={
        "The picture is very likely a 3": "Only if it is known to be one of the two classes.",
        "The picture is like its training data": "Most of our outsiders scored as high as that.",
    },
)
quiz(
    "Ten is added to every class's score. What happens to the confidence?",
    right=("Nothing", "The same factor appears above and below the line in the softmax."),
    wrong={
        "It rises": "Only the differences between the scores count.",
        "It falls towards an even share": "That would need the scores to move closer together.",
    },
)
quiz(
    "What does an “other” class learn?",
    right=(
        "The outsiders that it was shown",
        "It is a class like any other, with a region of its own.",
    ),
    wrong={
        "Everything that is not a known class": "It has no examples of most such things.",
        "When the network is unsure": "It can be very sure that a stranger is a known digit.",
    },
)
quiz(
    "How should the extra class be tested for use in the wild?",
    right=("On kinds that it never saw", "Those are what the wild will bring."),
    wrong={
        "On new pictures of the kinds that it saw": "That tests new rows, and not new kinds.",
        "By the accuracy on the known classes": "That shows its price, and not its benefit.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "explore", "easy", "5min"]
# Another remedy needs no extra class: refuse to answer when the confidence is below 0.99. Using
# `outside` and `inside`, find the share of outsiders refused and the share of known digits refused.
# Call the pair `refused`.

# %% tags=["solution"]
shares = [(rows["confidence"] < 0.99).mean() for rows in (outside, inside)]
say(f"It refuses {shares[0]:.0%} of the outsiders and {shares[1]:.0%} of the known digits.")
refused = shares

# %% tags=["check"]
expected = [1 - rows["confidence"].ge(0.99).mean() for rows in (outside, inside)]
check(refused, expected, "Outsiders come first, and both numbers are shares between 0 and 1.")

# %% [markdown] tags=["exercise", "explore", "easy", "10min"]
# Rerun the chapter with `-p known 1,7`. Before you look, guess which outsider will be hardest when
# it has never been seen. What did you go by?

# %% [markdown] tags=["solution"]
# Go by likeness. An unseen outsider is caught when it looks more like the *other outsiders* than
# like a known digit, so the hard ones share their strokes with a known digit and with little else.

# %% [markdown] tags=["exercise", "build", "easy", "10min"]
# Write `softmax(scores)` for one list of scores, by {eq}`softmax`. It must also work for scores
# such as 1000, where `np.exp` overflows. The worked example shows the way out.


# %% tags=["solution"]
def softmax(scores):
    # Only differences count, so take the largest score away from all of them.
    odds = np.exp(np.subtract(scores, max(scores)))
    return odds / odds.sum()


# %% tags=["check"]
check_function(
    softmax,
    case([5, 2], gives=[0.9526, 0.0474], hint="Divide each exponential by the sum of them all."),
    case([0, 0, 0, 0], gives=[0.25] * 4, hint="Equal scores share equally."),
    case([1000, 997], gives=[0.9526, 0.0474], hint="Only the differences between scores count."),
    case([-1000, -1000], gives=[0.5, 0.5], hint="Move the largest score to zero."),
    case([1000, 0], gives=[1, 0], hint="Move the largest score to zero, not the smallest."),
)

# %% [markdown] tags=["exercise", "build", "medium", "15min"]
# Could *any* level of confidence tell the known digits from the outsiders? The *area under the ROC
# curve* answers that without choosing one. It is the chance that a random known picture gets a
# higher confidence than a random outsider, with a tie counted as half. Write
# `auroc(of_known, of_outsiders)` for two lists of confidences. Then try it on `inside` and
# `outside`.


# %% tags=["solution"]
def auroc(of_known, of_outsiders):
    gaps = np.subtract.outer(np.array(of_known), np.array(of_outsiders))  # one for every pair
    return np.mean(gaps > 0) + np.mean(gaps == 0) / 2


# %% tags=["check"]
check_function(
    auroc,
    case([0.9, 0.8], [0.6, 0.7], gives=1, hint="Every known picture is ahead of every outsider."),
    case([0.9, 0.6], [0.5, 0.7, 0.8], gives=4 / 6, hint="Compare every pair."),
    case([1.0, 1.0], [1.0], gives=0.5, hint="A tie counts as half."),
)
area = auroc(inside["confidence"], outside["confidence"])
say(f"For our network of two classes it is {area:.2f}, where a guess gets 0.5.")
