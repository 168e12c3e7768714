"""dbt as it is with an older version of one of its packages. Pass `partial(without_macro, ...)` as `before`."""

from unittest.mock import patch

from dbt.context.macros import MacroNamespaceBuilder


def without_macro(package, name):
    build = MacroNamespaceBuilder.build_namespace

    def build_older(builder, macros_by_package, context):
        macros = dict(macros_by_package[package])
        macros.pop(name)
        return build(builder, {**macros_by_package, package: macros}, context)

    patch.object(MacroNamespaceBuilder, "build_namespace", build_older).start()
