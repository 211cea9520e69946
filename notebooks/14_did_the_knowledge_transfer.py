# %% [markdown]
# # Did the knowledge transfer?
#
# The paper asks the right questions of its trees. Do the synthetic rows look like real ones? Does
# the tree agree with the teacher? Does it lean on the same features? Our copy ends just as the
# answers begin, so we measure them afresh, and compare with what the abstract reports.

# %% [markdown] tags=["aims"]
# **You will learn** five ways to judge a **surrogate**, and why each needs a control beside it.
#
# **You need** [fidelity](09_is_the_tree_true.ipynb) and [Table
# 4](13_trees_from_synthetic_rows.ipynb).

# %% tags=["parameters"]
n_rows = 1000  # of each method in the live run
scaled = False  # whether the teacher scales its inputs
seed = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.publish.exercises import check, quiz
from xai_lib.publish.page import figure, finding, in_words, ledger, points, say, table
from xai_lib.show import colours, plots
from xai_lib.studies import recorded, toy
from xai_lib.studies.claims import Measurement
from xai_lib.studies.paper_tables import METHOD_TITLES, TITLES, by_method, pooled, printed
from xai_lib.studies.shared import shared_experiment
from xai_lib.studies.transfer import SYNTHESISERS, cross_validate_tree, paper_tree
from xai_lib.surrogate import importance, measures

# %% [markdown]
# ## Do the rows look real?
#
# We make rows live with both methods. We also add a control that our text of the paper lacks:
# *uniform* rows, drawn at random inside the bounds and simply labelled by the teacher.

# %%
experiment = shared_experiment(xai.load_paper_set("magic"), scaled, seed)
made = {
    METHOD_TITLES[name]: make(experiment.teacher, experiment.card, n_rows, random_state=seed)
    for name, make in SYNTHESISERS.items()
}
real = experiment.X_train
distances = pd.DataFrame({n: measures.distribution_distances(real, m.X) for n, m in made.items()})

# %% tags=["hide-input"]
tints = {"KT-Bee": colours.BLUE, "KT-GAN": colours.ORANGE, "uniform": colours.GREEN}
fig, axes = plt.subplots(4, 3, figsize=(6.6, 6), sharey=True)
for ax, name in zip(axes.flat, real, strict=False):
    ax.ecdf(real[name][::10], color=colours.INK, label="real rows")
    for (method, own), line in zip(made.items(), ["-", "--", ":"], strict=True):
        ax.ecdf(own.X[name][::3], color=tints[method], ls=line, lw=1.6, label=method)
    ax.set_xlabel(name)
for ax in axes.flat[real.shape[1] :]:
    ax.remove()
fig.supylabel("share of rows at or below the value", fontsize=10)
plots.legend_above(fig, axes[0, 0])
figure(
    fig,
    "The distribution of each MAGIC feature, live. A steep curve means crowded values.",
    alt="Real rows rise steeply in a narrow range. KT-Bee's curves stay near the uniform diagonal.",
)
table(distances.T, "The widest gap between each curve and the real one: 0 is alike, 1 is apart.", 2)

# %%
from_uniform = measures.distribution_distances(made["uniform"].X, made["KT-Bee"].X)
finding(
    from_uniform.mean() < distances["KT-Bee"].mean(),
    f"""KT-Bee's rows are {distances["KT-Bee"].mean():.2f} from the real ones on average, and
    {from_uniform.mean():.2f} from uniform ones. They remember where they started. The teacher's
    answers say where its classes meet, and not where its data was.""",
)

# %% [markdown]
# ## Does the tree agree with the teacher?
#
# Our copy lacks the equation for the paper's *KTP*, or knowledge transfer performance. We read it
# as fidelity: the tree's agreement with the teacher, on real test rows. We compare with a tree
# grown on the real rows, the uniform control, and the majority class. From here on the results are
# **recorded runs**, and all but MAGIC are subsets.

# %%
everything = recorded.results()
cells = everything[everything["scaled"] == scaled]
cells = cells[cells["method"] != "teacher"]
ktp = by_method(cells, "ktp").assign(majority=by_method(cells, "majority_ktp").mean(axis=1))
other = everything[(everything["scaled"] != scaled) & (everything["method"] != "teacher")]
other_ktp = by_method(other, "ktp").assign(majority=by_method(other, "majority_ktp").mean(axis=1))

# %% tags=["hide-input"]
names = [name for name, title in TITLES.items() if title in ktp.index]
n_lines = -(-len(names) // 2)
fig, axes = plt.subplots(
    n_lines, 2, figsize=(6.6, 2 * n_lines), sharex=True, sharey=True, squeeze=False
)
for ax, name in zip(axes.flat, names, strict=False):
    own = cells[cells["dataset"] == name]
    runs = {
        t: own["ktp"][own["method"] == m].reset_index(drop=True) for m, t in METHOD_TITLES.items()
    }
    plots.dots(ax, pd.DataFrame(runs), "KTP on real test rows", tints | {"real rows": colours.PINK})
    ax.axvline(
        ktp.loc[TITLES[name], "majority"], color=colours.GREY, ls="--", label="majority class"
    )
    ax.set_title(TITLES[name])
    ax.label_outer()
plots.legend_above(fig, axes[0, 0])
figure(
    fig,
    "Recorded: a dot for each size and seed, and a stroke at their mean.",
    alt="On each table the three synthetic methods lie near the majority line, and the tree from "
    "real rows lies well to its right.",
)
kinds = {False: "unscaled", True: "scaled"}
table(
    pd.concat({kinds[scaled]: ktp, kinds[not scaled]: other_ktp}, names=["teacher", "data set"]),
    "Mean KTP, recorded, for both kinds of teacher.",
)

# %%
mean, queries = ktp.mean(), by_method(cells, "queries").loc["MAGIC"]
finding(
    mean["KT-Bee"] < mean["majority"] + 0.05 and mean["real rows"] > mean["KT-Bee"] + 0.1,
    f"""In our runs on {len(ktp)} of the paper's six tables, a tree from KT-Bee's rows agrees with
    its teacher on {mean["KT-Bee"]:.0%} of real rows, and one from KT-GAN's on {mean["KT-GAN"]:.0%}.
    Always giving the teacher's commonest answer gets {mean["majority"]:.0%}. A tree from real rows
    gets {mean["real rows"]:.0%}.""",
    headline="Bounds alone are not enough",
)
finding(
    abs(mean["KT-Bee"] - mean["uniform"]) < 0.05,
    f"""The uniform control gets {mean["uniform"]:.0%}. On MAGIC it asks the teacher about
    {queries["uniform"]:,.0f} rows on average, where KT-GAN asks about {queries["KT-GAN"]:,.0f} and
    KT-Bee about {queries["KT-Bee"]:,.0f}. With the other kind of teacher, KT-Bee is
    {points(other_ktp.mean()["KT-Bee"] - other_ktp.mean()["majority"])} points from the majority
    class.""",
)

# %% [markdown]
# ## R² and F1
#
# The abstract ranks the methods by R², without saying of what. We take the tree's class
# probabilities as a forecast of the teacher's. An R² below zero is worse than forecasting the
# average; an unpruned tree is always certain, so it is punished hard. In the R² table, *majority*
# forecasts the class shares, and so scores about zero.
#
# A class's F1 is the harmonic mean of two shares: of its rows that are found, and of its
# predictions that are right. We use the true labels and average over the classes, so one constant
# answer gets a third on two equal classes.

# %%
r2, f1 = by_method(cells, "r2"), by_method(cells, "f1")
f1_by_size = (
    cells.pivot_table("f1", ["dataset", "size"], "method")
    .reindex(columns=["kt_bee", "kt_gan"])
    .dropna()
)
bee_ahead = f1_by_size["kt_bee"] > f1_by_size["kt_gan"]

# %% tags=["hide-input"]
for name, scores in {"r2": r2, "f1": f1}.items():
    beside = {
        who: by_method(cells, f"{who}_{name}").mean(axis=1) for who in ("majority", "teacher")
    }
    table(
        scores.assign(**beside),
        f"Mean {name.upper().replace('R2', 'R²')} on real test rows, recorded.",
    )
finding(
    f1["KT-Bee"].mean() > f1["KT-GAN"].mean()
    and f1["real rows"].mean() > f1["KT-Bee"].mean() + 0.1,
    f"""The paper's ranking holds on average, with KT-Bee's F1 above KT-GAN's. But it is ahead only
    on {in_words(f1.index[f1["KT-Bee"] > f1["KT-GAN"]])}, and in {bee_ahead.sum()} of
    {len(bee_ahead)} combinations of table and size. And in our runs KT-Bee is not close to the tree
    from real rows: {f1["KT-Bee"].mean():.2f} against {f1["real rows"].mean():.2f}.""",
)

# %% [markdown]
# ## The same features?
#
# **SHAP values** rank a model's features by how much they move its answers. The abstract reports a
# top-ten similarity, whose formula we lack. We count how many of the top ten a tree shares with the
# tree from real rows. Two random lists also share some, and MAGIC has only ten features, so there
# any two lists share all. We also correlate each tree's whole ranking with the *teacher's*, for
# which chance gives 0.

# %%
top_ten = by_method(cells, "top10_real").drop(columns="real rows")
n_features = cells.groupby("dataset")["features"].first().rename(TITLES)
top_ten["chance"] = n_features.map(importance.chance_similarity)
ranks = by_method(cells, "rank_teacher")
all_six = np.mean([importance.chance_similarity(printed(f"t1-{name}-features")) for name in TITLES])

# %%
table(top_ten, "The share of the SHAP top ten in common with the tree from real rows, recorded.")
table(ranks, "Rank correlation with the teacher's own SHAP values, recorded.")
finding(
    (ranks.loc["MAGIC", ["KT-Bee", "uniform"]] > ranks.loc["MAGIC", "real rows"]).all(),
    f"""Here the paper has a point. On
    {in_words(ranks.index[ranks["KT-Bee"] > ranks["real rows"]])}, KT-Bee's tree ranks the features
    more as the teacher does than the tree from real rows manages. On MAGIC, so does the uniform
    control.""",
)
finding(
    top_ten["KT-Bee"].mean() > top_ten[["KT-GAN", "chance"]].mean().max(),
    f"""In the top ten, too, the order is the paper's. KT-Bee's trees share
    {top_ten["KT-Bee"].mean():.2f}, against {top_ten["KT-GAN"].mean():.2f} for KT-GAN and
    {top_ten["chance"].mean():.2f} by chance. Uniform rows give {top_ten["uniform"].mean():.2f}.
    Over the paper's six tables, chance would give {all_six:.3f}: the figure to hold beside its
    {printed("top10-bee")} for KT-Bee. The abstract's {printed("top10-gan")} may be KT-GAN's
    similarity, or the gap between the methods; our gap is
    {(top_ten["KT-Bee"] - top_ten["KT-GAN"]).mean():.2f}.""",
)

# %% [markdown]
# ## A perfect score, and the wrong tree
#
# How can a tree score 1.000 in Table 4, and agree with its teacher no more than a coin does? On the
# toy teacher we can watch it happen.

# %%
rng = np.random.default_rng(seed)
teacher, real_rows = toy.toy_teacher(rng), toy.toy_rows(600, rng)[0]
clumps = xai.kt_gan(teacher, xai.DataCard.from_bounds(toy.BOUNDS), 2000, random_state=seed)
student = paper_tree(seed).fit(clumps.X, clumps.y)
own_score = cross_validate_tree(clumps.X, clumps.y, seed)
real_score = measures.fidelity(student, teacher, real_rows)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3.5), sharey=True)
views = {"KT-GAN's rows": clumps.X[::4], "Real rows": real_rows}
for ax, (title, rows), size in zip(axes, views.items(), [70, 7], strict=True):
    plots.regions(ax, student.predict, toy.BOUNDS, toy.CLASSES)
    plots.points(ax, rows, teacher.predict(rows), toy.CLASSES, s=size, clip_on=False)
    ax.set_title(title, pad=10)
    ax.label_outer()
plots.legend_above(fig, axes[1], markerscale=2)
figure(
    fig,
    "The tint is now the tree's answer, and each mark has the teacher's. KT-GAN's rows are all "
    "heaped in two corners.",
    alt="Left: two clumps, each on its own tint. Right: real rows of both colours on the same "
    "tint.",
)
finding(
    own_score > 0.99 and real_score < 0.7,
    f"""Any line between the clumps will do, so the tree scores {own_score:.3f} on them. The real
    rows lie where no synthetic row went, and there it agrees with the teacher on
    {real_score:.0%}.""",
)

# %% [markdown]
# ## Does size matter?
#
# The paper finds that it does not. One cell of its Table 4 seems to say otherwise: KT-Bee on Jets
# leaps at the largest size, to exactly the value beside it in KT-GAN's column. That may be a
# misprint, and we keep it as printed.

# %%
by_size = cells[cells["method"] == "kt_bee"].pivot_table("ktp", "dataset", "size").rename(TITLES)
size_range = by_size.max(axis=1) - by_size.min(axis=1)
bee_on_magic = cells.query("method == 'kt_bee' and dataset == 'magic'")
seed_spread = bee_on_magic.groupby("size")["ktp"].std().mean()

# %%
table(
    by_size.rename(columns="× {:g}".format).assign(range=size_range),
    "KT-Bee's KTP by size, recorded.",
)
say(
    f"""On MAGIC the three sizes span {size_range["MAGIC"]:.3f}, and seeds at one size deviate by
    {seed_spread:.3f}. Where no size beats the majority class, though, this says little about
    size."""
)

# %% [markdown]
# ## Ours beside the paper's
#
# These verdicts rest on our readings of a paper whose later pages we lack, and on fewer and smaller
# tables than it used. Its code may do something that its text does not say. We would be glad to
# learn of it. Each verdict is on the mean of our tables, and some leads that carry over are smaller
# than the spread between seeds.


# %% tags=["hide-input"]
def lead(scores, first, second):
    return (scores[first] - scores[second]).mean()


on_magic = everything[
    (everything["dataset"] == "magic") & everything["method"].isin(["kt_bee", "kt_gan"])
]
with_a_split = (on_magic.groupby("method")["leaves"].min() > 1).sum()
values = {
    "r2": lead(r2, "KT-Bee", "KT-GAN"),
    "f1-all": bee_ahead.mean(),
    "top10-bee": top_ten["KT-Bee"].mean(),
    "top10-gan": top_ten["KT-GAN"].mean(),
    "top10-higher": lead(top_ten, "KT-Bee", "KT-GAN"),
    "f1-close": lead(f1, "real rows", "KT-Bee"),
    "bee-superior": lead(ktp, "KT-Bee", "KT-GAN"),
    "shares-features": lead(top_ten, "KT-Bee", "chance"),
    "explains": lead(ktp, "KT-Bee", "majority"),
    "size": size_range.mean(),
}
ledger(
    {"2024-no-data": Measurement(with_a_split, "Recorded runs.")}
    | {f"2024-{name}": pooled(value, cells) for name, value in values.items()}
)

# %% [markdown]
# ## Summary
#
# The paper poses a problem that matters, and proposes the right test for it. In our runs its
# methods learn about as much as uniform rows do, which is little about what the teacher says on
# real rows. The obstacle is not the search. It is that bounds do not say where the data is, and
# that is where Part IV begins.

# %%
quiz(
    "Two models of ten features have the same SHAP top ten. What have we learnt?",
    right=("Nothing", "There is only one way to choose ten features out of ten."),
    wrong={
        "That they rank the features alike": "The measure ignores the order within the list.",
        "That they give similar answers": "They could give opposite answers for every row.",
    },
)

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# A table has 50 features. What top-ten similarity do two random rankings have on average? Reason it
# out or simulate it, and call it `by_chance`.

# %% tags=["solution"]
# Each feature of the first list is in the second with chance 10 in 50.
by_chance = 10 / 50

# %% tags=["check"]
check(by_chance, importance.chance_similarity(50), "Give a share, not a count.", within=0.02)

# %% [markdown] tags=["exercise"]
# Suppose that we had the real rows, but no labels. Label `real` with the teacher, fit
# `paper_tree(seed)` to that, and call its KTP `relabelled`. Does it beat the tree from real labels?

# %% tags=["solution"]
pupil = paper_tree(seed).fit(real, experiment.teacher.predict(real))
both = [experiment.on_test_rows(tree)["ktp"] for tree in (pupil, experiment.real_tree)]
say(f"It gets {both[0]:.2f}, against {both[1]:.2f}. The teacher's labels have no noise in them.")
relabelled = both[0]

# %% tags=["check"]
pupil = paper_tree(seed).fit(real, xai.Teacher(experiment.teacher).predict(real))
expected = measures.fidelity(pupil, experiment.teacher, experiment.X_test)
check(relabelled, expected, "Fit on the training rows, and measure on experiment.X_test.")
