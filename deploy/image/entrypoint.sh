#!/bin/sh
# numba refuses to read a cache that it cannot write, so the image's kernels are copied to where it can.
set -eu
mkdir -p "$NUMBA_CACHE_DIR"
cp -R "$(dirname "$0")/kernels/." "$NUMBA_CACHE_DIR"
chmod -R u+w "$NUMBA_CACHE_DIR"
exec trollwatch "$@"
