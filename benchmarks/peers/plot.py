"""Draws time against size from JSON on standard input. matplotlib is in the peers' environment, and not in ours."""

import json
import sys

import matplotlib.pyplot as plt

figure, axes = plt.subplots(figsize=(6.4, 3.8), layout="constrained")
for name, points in json.load(sys.stdin).items():
    axes.loglog(*zip(*points, strict=True), marker="o", label=name, linewidth=2.5 if name == "Omoide" else 1.2)
axes.set(xlabel="Memories stored", ylabel="Median search, without the embedding (ms)")
for axis in (axes.xaxis, axes.yaxis):
    axis.set_major_formatter("{x:,.10g}")
axes.grid(alpha=0.3)
axes.spines[["top", "right"]].set_visible(False)
axes.legend(frameon=False)
figure.savefig(sys.argv[1], dpi=110)
