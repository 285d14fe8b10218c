apiVersion: v2
name: kadastre
description: Kadastre for a team. Each user brings their own Kubernetes token.
version: 0.1.0
appVersion: 0.1.0
# The server learns a user's name from SelfSubjectReview.
kubeVersion: '>=1.28.0-0'
