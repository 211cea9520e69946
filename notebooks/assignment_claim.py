# %% [markdown]
# # Assignment: replicate and judge a claim
#
# A report, which we have made up, says that a small tree copies a network better if it learns from
# the network's answers than if it learns from the true labels. It gives one figure, from one run.
# You will repeat its experiment and give a verdict. Your claim and your rows are drawn from your
# own seed. Replace each `...`, keep the names as they are, and hand in this notebook. It will be
# run from the top, and your functions will be tried on other inputs too. There are 20 marks.

# %% tags=["parameters"]
student = "an example"
seed = 0

# %% [markdown]
# ## The claim
#
# `draw(i)` gives trial `i`: a network, fresh applicants to grow trees on, their true labels, and
# applicants to test on. `new_tree()` gives the report's learner, not yet fitted.

# %%
from functools import cache

import numpy as np
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

from xai_lib.studies import lending

print(f"For {student}")
rng = np.random.default_rng(seed)
n_leaves = int(rng.integers(6, 13))
wrong_share = rng.uniform(0.1, 0.25)
claimed = round(rng.uniform(0.02, 0.14), 3)
tolerance = 0.04
n_trials = 10


@cache
def draw(i):
    trial_rng = np.random.default_rng([seed, i])
    people = lending.applicants(2800, trial_rng)
    deserved = lending.decisions(people, trial_rng) == "approve"
    mislabelled = trial_rng.random(2800) < wrong_share
    approved = deserved ^ mislabelled
    people = people[["income", "debt", "age"]]
    network = lending.network_for(people[:600], approved[:600], i)
    return network, people[600:800], approved[600:800], people[800:]


def new_tree():
    return DecisionTreeClassifier(max_leaf_nodes=n_leaves, random_state=0)


print(f"Claim: with {n_leaves} leaves, the network's answers raise fidelity by {claimed}.")
print(f"Before any run, we fix a tolerance of ± {tolerance}, and {n_trials} trials.")

# %% [markdown] tags=["exercise"]
# **1.** For trial 0, list three fidelities on the test applicants: of the tree fitted to the
# network's answers, of the tree fitted to the true labels, and of always giving the network's
# commonest answer on the rows that the trees were grown on. (4 marks)


# %% tags=["solution"]
def fidelities(i):
    network, rows, labels, later = draw(i)
    answers = network.predict(rows)
    copied = new_tree().fit(rows, answers).predict(later)
    direct = new_tree().fit(rows, labels).predict(later)
    commonest = answers.mean() > 0.5
    return [np.mean(guess == network.predict(later)) for guess in (copied, direct, commonest)]


first_trial = fidelities(0)

# %% [markdown] tags=["exercise"]
# **2.** For each trial from 0 up, list the first tree's fidelity less the second's. (3 marks)

# %% tags=["solution"]
leads = [copied - direct for copied, direct, _ in map(fidelities, range(n_trials))]

# %% [markdown] tags=["exercise"]
# **3.** Write `interval(values)`, which returns the two ends of Student's 95% interval for the mean
# of independent values, as in chapter 9. `stats.t` has Student's distribution. (3 marks)


# %% tags=["solution"]
def interval(values):
    margin = stats.t.ppf(0.975, len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values))
    return np.mean(values) - margin, np.mean(values) + margin


# %% [markdown] tags=["exercise"]
# **4.** Write `verdict(low, high, claimed, tolerance)`. It returns `"reproduced"` if the whole
# interval is within the tolerance of the claim, `"differs"` if none of it is, and otherwise
# `"inconclusive"`. (3 marks)


# %% tags=["solution"]
def verdict(low, high, claimed, tolerance):
    if claimed - tolerance <= low and high <= claimed + tolerance:
        return "reproduced"
    return "differs" if high < claimed - tolerance or low > claimed + tolerance else "inconclusive"


# %% [markdown] tags=["exercise"]
# **5.** List the two ends of your own interval, and then your verdict. (3 marks)

# %% tags=["solution"]
outcome = [*interval(leads), verdict(*interval(leads), claimed, tolerance)]

# %% [markdown] tags=["exercise"]
# **6.** Write to the report's authors, in at most eight sentences. (4 marks)

# %% [markdown] tags=["solution"]
# One mark each for: the interval beside the claim, with the verdict; the sign of the effect kept
# apart from its size; a reason why one run could give their figure, from the spread of the leads;
# and a courteous tone, with a question whose answer could change the verdict.

# %% [markdown] tags=["key"]
# ## The key

# %% tags=["key"]
from xai_lib.publish.keys import function, marking_key, value, written

ends = [(4, 6), (1, 2), (8, 9), (6, 8), (2, 4), (1, 9)]
marking_key(
    student,
    seed,
    value(4, "first_trial", first_trial, "All three compare with the network.", within=0.005),
    value(3, "leads", leads, "Subtract within each trial.", within=0.005),
    function(
        3,
        interval,
        [[[1, 2, 3, 4, 5]], [[0.1, 0.3]], [rng.normal(0, 3, 8).round(2)]],
        "Divide by one less than the number of values, and use the 97.5% point.",
    ),
    function(
        3,
        verdict,
        [(low, high, 5, 2) for low, high in ends],
        "An interval may also stick out on both sides.",
    ),
    value(3, "outcome", outcome, "Give low, high and the verdict, in one list.", within=0.005),
    written(4),
)
print(f"1. {np.round(first_trial, 3)}\n2. {np.round(leads, 3)}")
print(f"5. {outcome[0]:.3f} to {outcome[1]:.3f}: {outcome[2]}")
