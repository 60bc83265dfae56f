"""Where and how work runs: the cluster, progress, and which code it ran with."""
