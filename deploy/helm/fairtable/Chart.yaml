apiVersion: v2
name: fairtable
description: A turn-based game server that can prove what happened in any match.
type: application
version: 2.0.0
appVersion: "2.0.0"
kubeVersion: ">=1.27.0-0"
keywords: [games, graphql, event-sourcing]
