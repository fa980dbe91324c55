#!/usr/bin/env bash
set -euo pipefail
apt-get update
apt-get install -y openjdk-17-jdk
install /autograder/source/grader /usr/local/bin/grader
