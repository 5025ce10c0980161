"""Programs that what-ifs are fitted and scored on. Each entry builds one, and returns its step."""

from . import compiled, eager, graphed, host_bound, xla

# The programs of one batch fit on a GPU together.
BATCHES = {
    "compiled": compiled.PROGRAMS | graphed.PROGRAMS,
    "eager": eager.PROGRAMS,
    "jax": xla.PROGRAMS,
    "jax_further": xla.FURTHER_PROGRAMS,
    "jax_sizes": xla.OTHER_SIZES,
    "host": host_bound.PROGRAMS,
}
