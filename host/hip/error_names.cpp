#include "hip/api.h"

const char* hipGetErrorName(hipError_t code) {
#define NAME(error) \
  case error: return #error
  switch (code) {
    NAME(hipSuccess);
    NAME(hipErrorInvalidValue);
    NAME(hipErrorOutOfMemory);
    NAME(hipErrorNotInitialized);
    NAME(hipErrorDeinitialized);
    NAME(hipErrorProfilerDisabled);
    NAME(hipErrorProfilerNotInitialized);
    NAME(hipErrorProfilerAlreadyStarted);
    NAME(hipErrorProfilerAlreadyStopped);
    NAME(hipErrorInvalidConfiguration);
    NAME(hipErrorInvalidPitchValue);
    NAME(hipErrorInvalidSymbol);
    NAME(hipErrorInvalidDevicePointer);
    NAME(hipErrorInvalidMemcpyDirection);
    NAME(hipErrorInsufficientDriver);
    NAME(hipErrorMissingConfiguration);
    NAME(hipErrorPriorLaunchFailure);
    NAME(hipErrorInvalidDeviceFunction);
    NAME(hipErrorNoDevice);
    NAME(hipErrorInvalidDevice);
    NAME(hipErrorInvalidImage);
    NAME(hipErrorInvalidContext);
    NAME(hipErrorContextAlreadyCurrent);
    NAME(hipErrorMapFailed);
    NAME(hipErrorUnmapFailed);
    NAME(hipErrorArrayIsMapped);
    NAME(hipErrorAlreadyMapped);
    NAME(hipErrorNoBinaryForGpu);
    NAME(hipErrorAlreadyAcquired);
    NAME(hipErrorNotMapped);
    NAME(hipErrorNotMappedAsArray);
    NAME(hipErrorNotMappedAsPointer);
    NAME(hipErrorECCNotCorrectable);
    NAME(hipErrorUnsupportedLimit);
    NAME(hipErrorContextAlreadyInUse);
    NAME(hipErrorPeerAccessUnsupported);
    NAME(hipErrorInvalidKernelFile);
    NAME(hipErrorInvalidGraphicsContext);
    NAME(hipErrorInvalidSource);
    NAME(hipErrorFileNotFound);
    NAME(hipErrorSharedObjectSymbolNotFound);
    NAME(hipErrorSharedObjectInitFailed);
    NAME(hipErrorOperatingSystem);
    NAME(hipErrorInvalidHandle);
    NAME(hipErrorIllegalState);
    NAME(hipErrorNotFound);
    NAME(hipErrorNotReady);
    NAME(hipErrorIllegalAddress);
    NAME(hipErrorLaunchOutOfResources);
    NAME(hipErrorLaunchTimeOut);
    NAME(hipErrorPeerAccessAlreadyEnabled);
    NAME(hipErrorPeerAccessNotEnabled);
    NAME(hipErrorSetOnActiveProcess);
    NAME(hipErrorContextIsDestroyed);
    NAME(hipErrorAssert);
    NAME(hipErrorHostMemoryAlreadyRegistered);
    NAME(hipErrorHostMemoryNotRegistered);
    NAME(hipErrorLaunchFailure);
    NAME(hipErrorCooperativeLaunchTooLarge);
    NAME(hipErrorNotSupported);
    NAME(hipErrorStreamCaptureUnsupported);
    NAME(hipErrorStreamCaptureInvalidated);
    NAME(hipErrorStreamCaptureMerge);
    NAME(hipErrorStreamCaptureUnmatched);
    NAME(hipErrorStreamCaptureUnjoined);
    NAME(hipErrorStreamCaptureIsolation);
    NAME(hipErrorStreamCaptureImplicit);
    NAME(hipErrorCapturedEvent);
    NAME(hipErrorStreamCaptureWrongThread);
    NAME(hipErrorGraphExecUpdateFailure);
    NAME(hipErrorRuntimeMemory);
    NAME(hipErrorRuntimeOther);
    NAME(hipErrorTbd);
    default: return "hipErrorUnknown";
  }
#undef NAME
}

// Programs match on these, so they are HIP's. A code that this runtime never returns gets its name, as in
// HIP 5.2.
const char* hipGetErrorString(hipError_t code) {
  switch (code) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorInvalidConfiguration: return "invalid configuration argument";
    case hipErrorInvalidPitchValue: return "invalid pitch argument";
    case hipErrorInvalidMemcpyDirection: return "invalid copy direction for memcpy";
    case hipErrorInvalidSymbol: return "invalid device symbol";
    case hipErrorMissingConfiguration: return "__global__ function call is not configured";
    case hipErrorInvalidDeviceFunction: return "invalid device function";
    case hipErrorInvalidContext: return "invalid device context";
    case hipErrorUnsupportedLimit: return "limit is not supported on this architecture";
    case hipErrorNoDevice: return "no ROCm-capable device is detected";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorInvalidImage: return "device kernel image is invalid";
    case hipErrorNoBinaryForGpu: return "no kernel image is available for execution on the device";
    case hipErrorFileNotFound: return "file not found";
    case hipErrorInvalidHandle: return "invalid resource handle";
    case hipErrorNotFound: return "named symbol not found";
    case hipErrorIllegalAddress: return "an illegal memory access was encountered";
    case hipErrorLaunchTimeOut: return "the launch timed out and was terminated";
    case hipErrorContextIsDestroyed: return "context is destroyed";
    case hipErrorHostMemoryAlreadyRegistered:
      return "part or all of the requested memory range is already mapped";
    case hipErrorHostMemoryNotRegistered: return "pointer does not correspond to a registered memory region";
    case hipErrorLaunchFailure: return "unspecified launch failure";
    case hipErrorNotSupported: return "operation not supported";
    case hipErrorUnknown: return "unknown error";
    default: return hipGetErrorName(code);
  }
}

namespace {

// Neither needs a device, nor sets the last error.
hipError_t giveText(hipError_t code, const char* text, const char** result) {
  if (!result) return hipErrorInvalidValue;
  *result = text;
  const bool known = code == hipErrorUnknown || std::string_view(hipGetErrorName(code)) != "hipErrorUnknown";
  return known ? hipSuccess : hipErrorInvalidValue;
}

}  // namespace

GCNKIT_EXPORT hipError_t hipDrvGetErrorName(hipError_t code, const char** name) {
  return giveText(code, hipGetErrorName(code), name);
}

GCNKIT_EXPORT hipError_t hipDrvGetErrorString(hipError_t code, const char** text) {
  return giveText(code, hipGetErrorString(code), text);
}
