"""Researchers and their tokens. Whoever can edit an account can become it, so: admins only."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.http import HttpRequest

from judging.admin.lists import ReadOnlyAdmin
from judging.admin.sites import site
from judging.models import ApiToken

RIGHTS = ("is_active", "is_staff", "is_superuser")


class ForAdmins:
    def has_module_permission(self, request: Any) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        return request.user.is_superuser


@admin.register(User, site=site)
class ResearcherAdmin(ForAdmins, UserAdmin):
    list_display = ("username", *RIGHTS, "last_login")
    list_filter = RIGHTS
    search_fields = ("username",)
    fieldsets = ((None, {"fields": ("username", "password", *RIGHTS, "last_login")}),)
    readonly_fields = ("last_login",)

    def get_readonly_fields(self, request: Any, obj: User | None = None) -> Any:
        # An admin cannot demote themselves, so the site always keeps one.
        return (*self.readonly_fields, *(RIGHTS if obj == request.user else ()))

    def has_add_permission(self, request: Any) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: Any, obj: User | None = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """It would take a study's last owner, and the names in its log. Deactivate instead."""
        return False


@admin.register(ApiToken, site=site)
class ApiTokenAdmin(ForAdmins, ReadOnlyAdmin):
    fields = list_display = ("name", "user", "created_at")
    search_fields = ("name", "user__username")
    prefetched = ("user",)

    def get_queryset(self, request: Any) -> Any:
        return (
            super().get_queryset(request)
            if request.user.is_superuser
            else self.model.objects.none()
        )

    def has_delete_permission(self, request: Any, obj: ApiToken | None = None) -> bool:
        return request.user.is_superuser
