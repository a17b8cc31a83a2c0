"""Gathers the runtime's objects into the compiler, which links its users' libraries from them."""

load("@weir_sdk//:sdk.bzl", "PREFIX")
load("//tools/build:defs.bzl", "ships_in_libraries")

# buildifier: disable=native-cc-info,native-cc-common
def _embedded_runtime_impl(ctx):
    libraries = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps])
    replaced = [target.label for target in ctx.attr.replaced]
    objects = [
        file
        for linker_input in libraries.linking_context.linker_inputs.to_list()
        if ships_in_libraries(linker_input.owner.package) and linker_input.owner not in replaced
        for library in linker_input.libraries
        for file in library.pic_objects or library.objects or []
    ]
    inputs = [ctx.file.types, ctx.file.header_template] + objects
    archive = ctx.actions.declare_file(ctx.label.name + ".pic.a")
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = [PREFIX] + [file.path for file in [archive] + inputs],
        inputs = inputs,
        outputs = [archive],
        mnemonic = "EmbedRuntime",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([archive]))]

embedded_runtime = rule(
    _embedded_runtime_impl,
    attrs = {
        "deps": attr.label_list(doc = "Of these and all that they need, the runtime's part is taken."),
        "header_template": attr.label(allow_single_file = True),
        "replaced": attr.label_list(doc = "Libraries that are left out."),
        "types": attr.label(allow_single_file = True),
        "_script": attr.label(default = ":embed_runtime.sh", allow_single_file = True),
    },
)
