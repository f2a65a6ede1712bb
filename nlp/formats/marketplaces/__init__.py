"""The task and result files of crowdsourcing marketplaces."""
