"""One step a file. DVC stages and Prefect tasks both run these."""

import atexit
import gc

# Every command, flow and server imports this first. The libraries make millions of objects that live to the
# end, and looking through them for cycles, during the imports and again at exit, would take seconds.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
