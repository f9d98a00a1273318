#include "harness/npy.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/scratch_folder.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

using testing::ElementsAre;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False", char version = 1) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

NpyArray read(const std::string& bytes) { return readNpy(ScratchFolder().write("a.npy", bytes)); }

TEST(Npy, ReadsShapesAndVersions) {
  const NpyArray array = read(npy("<i2", "(2, 1)", "\x01\x02\xff\xff"));
  EXPECT_THAT(array.shape, ElementsAre(2, 1));
  EXPECT_THAT(array.values<std::int16_t>(), ElementsAre(0x201, -1));
  EXPECT_THAT(read(npy("|u1", "()", "A", "False", 2)).values<std::uint8_t>(), ElementsAre(65));
  EXPECT_THAT(read(npy("<f8", "(0,)", "")).values<double>(), ElementsAre());
  EXPECT_THROW(array.values<_Float16>(), InputError);
}

TEST(Npy, ReadsEitherByteOrderAndFortranOrder) {
  EXPECT_THAT(read(npy(">u2", "(2L,)", "\x01\x02\x03\x04")).values<std::uint16_t>(),
              ElementsAre(0x102, 0x304));
  // The first axis is the contiguous one in the file, so element [i, 0, j, k] is at i + 2 j + 6 k.
  const NpyArray array = read(npy("|u1", "(2, 1, 3, 2)", "abcdefghijkl", "True", 3));
  EXPECT_EQ(asText(array.bytes), "agciekbhdjfl");
}

TEST(Npy, WritesWhatNumPyWrote) {
  for (const char* name : {"regionaddv-one/in_dst", "regionaddv-one/in_regions", "kmeans-small/out_delta"}) {
    const std::string file = std::string(GCNKIT_SOURCE_DIR "/tests/golden/") + name + ".npy";
    EXPECT_EQ(formatNpy(readNpy(file)), asText(readFile(file, 1))) << name;
  }
}

TEST(Npy, NamesWhatIsWrong) {
  for (const auto& [bytes, message] : {
           std::pair{std::string("1,2,3"), "a.npy: this is not a .npy file"},
           {npy("<i2", "(1,)", "ab", "False", 4), "version 4"},
           {npy("<i2", "(1,)", "ab").substr(0, 20), "the header is cut short"},
           {npy("<c8", "(1,)", "ab"), "the elements are '<c8'"},
           {"PK\x03\x04", "a .npz archive"},
           {npy("<i2", "(-1,)", "ab"), "'-1' in the shape"},
           {npy("<i2", "1", "ab"), "no 'shape'"},
           {npy("<i2", "(2,)", "abc"), "needs 4 bytes of data, and the file has 3"},
           {npy("<i2", "(4294967296, 4294967296)", ""), "the file has 0"},
       }) {
    EXPECT_THAT([&] { read(bytes); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace gcnkit
