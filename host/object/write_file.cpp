#include "object/write_file.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include "target/input_error.h"

namespace gcnkit {

void writeFile(const std::string& path, std::string_view bytes) {
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
    file << bytes;
    auto& stream = static_cast<llvm::raw_fd_ostream&>(file);
    stream.flush();
    const std::error_code failure = stream.error();
    stream.clear_error();  // or else LLVM aborts on a full disk
    return llvm::errorCodeToError(failure);
  });
  if (error) throw InputError("cannot write " + llvm::toString(std::move(error)));
}

}  // namespace gcnkit
