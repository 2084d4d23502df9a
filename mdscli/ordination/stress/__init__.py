"""The iterative methods, which minimise stress.

`iterative` is the entry point. It holds the distances as `pairs`, and states a `problem`: a `loss`, whose `targets`
depend on the method. `search` descends that from many starts. A `rule` then places other rows on the map.
"""
