from annotation.cli.campaign.suggestions import MODEL, app, finish_ranking, resolver_named  # noqa
