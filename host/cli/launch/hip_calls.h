#pragma once

namespace gcnkit::cli {

// The command is not linked to any libamdhip64. Its calls to HIP go to this one, from dlopen.
void forwardHipCallsTo(void* library);

}  // namespace gcnkit::cli
