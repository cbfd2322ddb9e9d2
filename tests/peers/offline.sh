#!/bin/sh
# Runs a command with no network but loopback, since other agents look for updates and models as they start.
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' offline "$@"
