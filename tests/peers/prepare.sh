#!/usr/bin/env bash
# Installs the releases of pi and oh-my-pi that resumo is checked against, with their runtimes, in .cache/peers.
set -euo pipefail
peers="$(cd "$(dirname "$0")/../.." && pwd)/.cache/peers"
[ -e "$peers/ready" ] && exit
micromamba create --yes --quiet --prefix "$peers/node" --channel conda-forge 'nodejs>=22'
for package in bun:bun pi:@earendil-works/pi-coding-agent@1.11.0 omp:@oh-my-pi/pi-coding-agent@18.2.3; do
    npm install --silent --no-package-lock --omit peer --prefix "$peers/${package%%:*}" "${package#*:}"
done
touch "$peers/ready"
