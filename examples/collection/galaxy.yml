---
namespace: example
name: platform
version: 1.0.0
readme: README.md
authors:
  - Your platform team
description: Our own checks for our OpenShift clusters.
license:
  - GPL-3.0-or-later
tags:
  - infrastructure
repository: https://example.com/platform
dependencies:
  fleetward.openshift: "*"
