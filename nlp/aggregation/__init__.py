"""From votes to decisions: thresholds, worker skill, stopping, screening and agreement."""
