"""Each published method, under its own name. A file named `method_part` is a part of that method.

Quinlan 1986                             id3
Drobnič, Križman and Korenjak 1992       growing_network, assistant, network_to_tree
Craven and Shavlik 1995                  trepan    (with oracle and best_first)
Schmitz, Aldrich and Gouws 1999          ann_dt    (with oracle and best_first)
Hinton, Vinyals and Dean 2015            distillation
Zilke, Loza Mencía and Janssen 2016      deepred   (with hidden_layers and rule_set)
Zarlenga, Shams and Jamnik 2021          eclaire   (with hidden_layers and rule_set)
Chungnoy, Tanantong and Songmuang 2024   kt_bee, kt_gan   (with kt_synthesis and kt_teacher)
"""
