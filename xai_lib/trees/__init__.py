"""The one Tree type, and what grows it.

A tree:          tree, node, targets (what it predicts), saving, from_sklearn, classifier
What it asks:    tests, m_of_n, quantities, conditions, rules, wording
The best split:  examples, bins, splits, subsets, criteria; impurity, for readers' own use
The best tree:   search, binned, paired, discriminants, pruning
Exact tests:     finishing, exact_questions, thresholds
"""
