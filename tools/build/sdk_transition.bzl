"""Builds a dependency with the SDK's toolchain, whatever the rest of the build uses."""

_OPTION = "//command_line_option:"
_TOOLCHAINS = _OPTION + "extra_toolchains"
_HOST_PLATFORM = _OPTION + "host_platform"
_PLATFORMS = _OPTION + "platforms"

# What Weir's own .bazelrc gives. Flags that were meant for another compiler are left behind.
_FIXED = {
    _OPTION + name: value
    for name, value in {
        "compilation_mode": "opt",
        "conlyopt": [],
        "copt": [],
        "cxxopt": [],
        "dynamic_mode": "off",
        "force_pic": True,
        "host_conlyopt": [],
        "host_copt": [],
        "host_cxxopt": [],
        "host_linkopt": [],
        "linkopt": [],
    }.items()
}

def _sdk_transition_impl(settings, _):
    # In Weir's own workspace, a second configuration would only build everything twice.
    if not Label("//:BUILD").workspace_name:
        return {}
    toolchain = str(Label("@weir_sdk//:toolchain"))
    return _FIXED | {
        _PLATFORMS: [settings[_HOST_PLATFORM]],
        # The last has the highest priority.
        _TOOLCHAINS: [other for other in settings[_TOOLCHAINS] if other != toolchain] + [toolchain],
    }

sdk_transition = transition(
    implementation = _sdk_transition_impl,
    inputs = [_HOST_PLATFORM, _TOOLCHAINS],
    outputs = _FIXED.keys() + [_PLATFORMS, _TOOLCHAINS],
)
