"""The checks of `doctor` that need the hooks, which the services cannot import."""

from passdown.services.doctor import Finding as Finding
