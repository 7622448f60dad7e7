"""Settings of the API and its schema."""

from judging import __version__

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "judging.api.tokens.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": "600/min", "paraphrases": "30/min"},
    "DEFAULT_PAGINATION_CLASS": "judging.api.paging.IdCursorPagination",
    "DEFAULT_PARSER_CLASSES": ["judging.api.formats.ShallowJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "judging.api.formats.OneRendererNegotiation",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "judging.api.schema.SchemaWithProblems",
    "EXCEPTION_HANDLER": "judging.api.problems.answer_problem",
    # An error may quote a lone surrogate, which has no UTF-8 form but can be escaped.
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Evalsite API",
    "VERSION": __version__,
    "DESCRIPTION": (
        "Make a token on the Account page, and send it as `Authorization: Bearer TOKEN`. "
        "A list comes in pages: follow `next` until it is null. "
        "An error has its cause in `detail`. A study of which you are no member answers 404."
    ),
    "AUTHENTICATION_WHITELIST": ["judging.api.tokens.HashedTokenAuthentication"],
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Without the usual hook, enums stay in place: several models have a `kind` of their own.
    "POSTPROCESSING_HOOKS": ["judging.api.schema.merge_blank_alternatives"],
    "SORT_OPERATIONS": False,
}
