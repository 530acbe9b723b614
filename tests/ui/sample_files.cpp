#include "tests/ui/sample_files.h"

#include <QBuffer>
#include <QImage>
#include <QStringEncoder>

#include <bit>

#include "tests/support/rules.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace std::string_literals;

std::string little(uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string big(uint64_t value, int bytes) {
  const std::string text = little(value, bytes);
  return {text.rbegin(), text.rend()};
}

std::string utf16(const QString& text) {
  return QByteArray(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(text)).toStdString();
}

/// An L that no turn or mirror maps to itself, in squares that survive JPEG.
bool isInk(int x, int y) { return x < 8 || (y >= 16 && x < 16); }

QImage drawing(QRgb ink, QRgb ground) {
  QImage image(24, 24, QImage::Format_ARGB32);
  for (int at = 0; at < 24 * 24; ++at) image.setPixel(at % 24, at / 24, isInk(at % 24, at / 24) ? ink : ground);
  return image;
}

std::string encoded(const QImage& image, const char* format) {
  QBuffer buffer;
  image.save(&buffer, format);
  return buffer.data().toStdString();
}

/// Qt cannot write one. The reader ignores checksums.
std::string interlacedPng() {
  std::string rows;
  for (const auto& [left, top, across, down] :
       {std::tuple{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}) {
    for (int y = top; y < 24; y += down) {
      rows += '\0';
      for (int x = left; x < 24; x += across) rows += isInk(x, y) ? '\xff' : '\0';
    }
  }
  const auto chunk = [](const char* kind, const std::string& data) {
    return big(data.size(), 4) + kind + data + "CRC.";
  };
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR", big(24, 4) + big(24, 4) + "\x08\0\0\0\x01"s) +
         chunk("IDAT", qCompress(QByteArray::fromStdString(rows)).mid(4).toStdString()) + chunk("IEND", "");
}

std::string wave(int tag, int bits, int channels, const std::string& chunkBefore = "", int rate = 8000) {
  std::string data;
  for (const double value : {0.5, 0.25, -0.5, 0.0, 0.75, -0.25, 0.0}) {
    const uint64_t sample =
        tag == 3 ? (bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<uint64_t>(value))
                 : std::llround(std::ldexp(value, bits - 1)) + (bits == 8 ? 128 : 0);
    data += little(sample, bits / 8) + std::string((channels - 1) * bits / 8, '\0');
  }
  std::string format = little(tag, 2) + little(channels, 2) + little(rate, 4) + little(rate * bits * channels / 8, 4) +
                       little(channels * bits / 8, 2) + little(bits, 2);
  if (tag == 0xfffe)
    format += little(22, 2) + little(bits, 2) + little(3, 4) + "\1\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71"s;
  const std::string body =
      "WAVEfmt " + little(format.size(), 4) + format + chunkBefore + "data" + little(data.size(), 4) + data;
  return "RIFF" + little(body.size(), 4) + body;
}

/// Twelve rows, with the placeholders x, colour and label filled in.
QString rowsLike(const QString& row, const QString& point = ".") {
  QString text;
  for (int i = 0; i < 12; ++i)
    text += row.arg(QString::number(i * 7 % 5) + point + "5", i % 3 == 0 ? "grün" : "rot", i % 2 == 0 ? "ja" : "nein");
  return text;
}

std::string npy(const std::string& type, bool fortran, const std::function<std::string(int)>& element) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (12, 3), }";
  std::string content = "\x93NUMPY\1\0"s + little(header.size(), 2) + header;
  for (int at = 0; at < 36; ++at) {
    const int place = fortran ? at % 12 * 3 + at / 12 : at;
    content += element(place * place % 5 % 2);
  }
  return content;
}

}  // namespace

std::vector<Sample> samplePictures() {
  const QImage plain = drawing(0xffffffff, 0xff000000).convertToFormat(QImage::Format_RGB32);
  const QImage ink = drawing(0xff000000, 0);
  const std::string exif = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  const std::string jpeg = encoded(plain, "JPEG");
  return {{"clean.png", encoded(plain, "PNG")},
          {"palette.png", encoded(plain.convertToFormat(QImage::Format_Indexed8), "PNG")},
          {"one bit.png", encoded(plain.convertToFormat(QImage::Format_Mono), "PNG")},
          {"grey.png", encoded(plain.convertToFormat(QImage::Format_Grayscale8), "PNG")},
          {"16-bit.png", encoded(plain.convertToFormat(QImage::Format_RGBA64), "PNG")},
          {"interlaced.png", interlacedPng()},
          {"ink on nothing.png", encoded(ink, "PNG")},
          {"tRNS.png", encoded(ink.convertToFormat(QImage::Format_Indexed8), "PNG")},
          {"写真 1.JPG", jpeg},
          {"turned.jpg", encoded(plain.transformed(QTransform().rotate(-90)), "JPEG")
                             .insert(2, "\xff\xe1" + big(exif.size() + 2, 2) + exif)},
          {"plain.bmp", encoded(plain, "BMP")},
          {"empty.png", encoded(drawing(0, 0), "PNG"), "all black"},
          {"cut.png", encoded(plain, "PNG").substr(0, 70), "cut.png"},
          {"cut.jpg", jpeg.substr(0, jpeg.size() - 9), "cut.jpg: is cut short"},
          {"cut.bmp", encoded(plain, "BMP").substr(0, 900), "cut.bmp: is cut short"},
          {"huge.png", interlacedPng().replace(16, 8, big(9000, 4) + big(9000, 4)), "the limit is 64 million pixels"}};
}

std::vector<Sample> samplePatterns() {
  return {{"clean.rle", "x = 3, y = 4, rule = B3/S23\nbo$2bo2$3o!\n"},
          {"windows.rle", "\xef\xbb\xbf#N a\r\n\r\nx = 3, y = 4, rule = 23/3\r\nbo$\r\n#C b\r\n\r\n2bo2$3o"},
          {"named.rle", "x = 1, y = 1, rule = LifeHistory\n.A$2.A2$3A!"},
          {"grid.rle", "x = 3, y = 4, rule = B3/S23:T3,4\nbo$2bo2$3o!"},
          {"long.rle", "#C " + std::string(100'000, 'c') + "\nbo$" + std::string(100'000, ' ') + "2bo2$3o!"},
          {"notepad.rle", utf16("bo$2bo2$3o!\r\n")},
          {"образец.CELLS", "!Name: a\n.O\n..O\n\n!note\nOOO\n"},
          {"letter.rle", "x = 3, y = 4\nbo$q!", "letter.rle:2: 'q' is neither"},
          {"huge.rle", "99999999$99999999bo!", "larger than the limit"}};
}

std::vector<Sample> sampleSignals() {
  return {{"clean.csv", "level\n1.5\n2\n2.5\n-1\n7\n"},
          {"no heading.txt", "1.5\r2\r2.5\r-1\r7"},
          {"dates.csv",
           "Gauge 3\n\ndate;level\n2024-01-01;1,5\n2024-01-02;\n;\n2024-01-03;2,5\n2024-01-04;-1\n2024-01-05;7\n"},
          {"excel.csv", "level,note\n1.5,\"a;b\"\n#N/A,5\" deep\n2.5,\"c;\"\"d\"\"\"\n-1,e\n7,f\n"},
          {"wide.tsv", utf16("day\tlevel\r\nMo\t1.5\r\nTu\t2\r\nWe\t2.5\r\nTh\t-1\r\nFr\t7\r\n")},
          {"typo.csv", "level\n1.5\n2\n2.5o\n-1\n7\n", "typo.csv:4: \"2.5o\""},
          {"first.csv", "date,level\n2024-01,about 1\n2024-02,2\n2024-03,5\n2024-04,3\n", "first.csv:2: \"about 1\""},
          {"total.csv", "day,level\nMo,1\nTu,2\nWe,5\nTotal,8\n", "total.csv:5: the row \"Total\""},
          {"thousands.csv", "day;level\na;1,500\nb;2,250\nc;3,125\n", "decimals or thousands"},
          {"quote.csv", "level,note\n1.5,a\n2,\"b\n2.5,c\n", "quote.csv:3: has a quote that is never closed"}};
}

std::vector<Sample> sampleSounds() {
  return {{"clean.wav", wave(1, 16, 1)},
          {"8-bit.wav", wave(1, 8, 1)},
          {"24-bit stereo.wav", wave(1, 24, 2)},
          {"32-bit.WAV", wave(1, 32, 1)},
          {"float.wav", wave(3, 32, 3)},
          {"double.wav", wave(3, 64, 1)},
          {"extensible.wav", wave(0xfffe, 24, 2)},
          {"odd chunk.wav", wave(1, 16, 1, "note\3\0\0\0abc\0"s)},
          {"cut.wav", wave(1, 16, 1).substr(0, 30), "cut.wav"}};
}

std::string shortSound(int rate) { return wave(1, 16, 1, "", rate); }

std::vector<Sample> sampleBareTables() {
  const auto rows = [](const QString& row, const QString& gap) {
    QString text;
    for (int i = 0; i < 12; ++i)
      text += row.arg(10 + i).arg(i == 4 ? gap : QString::number(i * 7 % 5)).arg(i % 2 == 0 ? "ja" : "nein");
    return text.toStdString();
  };
  return {{"clean.csv", rows("2024-03-%1,%2,%3\n", "")},
          {"marked.csv", rows("%1.03.2024;%2;%3\r\n", "NA")},
          {"tabs.tsv", rows("2024-03-%1\t%2\t%3\n\n", "?")}};
}

std::vector<Sample> sampleRegressions() {
  const auto cases = [](const QString& target) {
    QString text;
    for (int i = 0; i < 12; ++i) text += QString("%1,2,3:").arg(i * 7 % 5) + target.arg(i + 1) + "\n";
    return text.toStdString();
  };
  return {{"clean.ts", "@targetlabel true\n@data\n" + cases("%1.5")},
          {"powers.ts", "@TargetLabel TRUE\n@data\n" + cases("%1.500e0")},
          {"word.ts", "@targetlabel true\n@data\n" + cases("%1.5") + "1,2,3:high\n", "word.ts:15"}};
}

std::vector<Sample> sampleTables() {
  const QString clean = "x,Färbung,label\n" + rowsLike("%1,%2,%3\n");
  return {{"clean.csv", clean.toStdString()},
          {"german.csv",
           "\xef\xbb\xbfMessreihe 7\r\n\r\nx;Färbung;label\r\n" + rowsLike("%1;%2;%3\r\n;;\r\n", ",").toStdString()},
          {"excel.csv", clean.toLatin1().toStdString()},
          {"unicode.txt", utf16(QString(clean).replace(',', '\t'))},
          {"quoted.csv", "\"x\",\"Färbung\",\"label\"\n" + rowsLike("\"%1\", \"%2\", \"%3\"\n", ",").toStdString()},
          {"spaces.dat", "# a note\n  x Färbung label\n" + rowsLike("  %1   %2 %3\n").toStdString()},
          {"ragged.csv", clean.toStdString() + "1,5,rot,ja\n", "ragged.csv:14: has 4 cells"}};
}

std::vector<Sample> sampleSeries() {
  const auto cases = [](const char* gap, const char* end) {
    std::string text;
    for (int i = 0; i < 12; ++i)
      text +=
          std::to_string(i * 7 % 5) + (i % 3 == 0 ? ",3" : ","s + gap + ",4") + (i % 2 == 0 ? ":up" : ":down") + end;
    return text;
  };
  return {{"clean.ts", "@equalLength false\n@classLabel true up down\n@data\n" + cases("?", "\n")},
          {"other.ts", "\xef\xbb\xbf# é\r\n@CLASSLABEL TRUE down up\r\n@Data\r\n" + cases("NaN", "\r\n\r\n")},
          {"wrong.ts", "@seriesLength 2\n@classLabel true up down\n@data\n" + cases("?", "\n"),
           "wrong.ts:5: has 3 steps, but the header says 2"}};
}

std::vector<Sample> sampleArrays() {
  const auto single = [](int value) { return little(std::bit_cast<uint32_t>(static_cast<float>(value)), 4); };
  return {{"clean.npy", npy("<f4", false, single)},
          {"fortran.npy", npy("<f4", true, single)},
          {"big-endian.npy", npy(">f8", false, [](int value) { return big(std::bit_cast<uint64_t>(1.0 * value), 8); })},
          {"integers.npy", npy(">i2", true, [](int value) { return big(value, 2); })},
          {"bool.npy", npy("|b1", false, [](int value) { return little(value, 1); })},
          {"pickle.npy", npy("|O", false, single), "pickle.npy: holds the type '|O'"},
          {"cut.npy", npy("<f8", false, single), "cut.npy: is cut short"}};
}

std::vector<Sample> sampleExperiments() {
  return {
      {"clean.toml", "[task]\nboundary = \"periodic\"\nsteps = 3\n[train]\nrate = 1.0\n"},
      {"größe 実験.toml", "\xef\xbb\xbf[task]\r\nboundary = \"PERIODIC\"\r\nsteps = 3.0\r\n[train]\r\nrate = 1\r\n"},
      {"typos.toml", "[task]\nstepz = 3\n[train]\nrat = 1\n",
       "typos.toml:4: train.rat: unknown key; did you mean train.rate?"},
      {"newer.toml", "format = 2\n", "from a newer Kiln"}};
}

std::vector<Sample> sampleModels() {
  const auto changed = [](const std::function<void(TensorFile&)>& change) {
    TensorFile file = randomRule(2, Boundary::Zero, 1).toFile();
    change(file);
    const Path path = scratchFolder() / "model";
    file.write(path);
    return readFile(path);
  };
  const std::string clean = changed([](TensorFile& /*file*/) {});
  return {
      {"clean.safetensors", clean},
      {"more.safetensors", changed([](TensorFile& file) { file.metadata["author"] = "x"; })},
      {"cut.safetensors", clean.substr(0, clean.size() - 1), "cut.safetensors: is cut short"},
      {"longer.safetensors", clean + "x", "longer.safetensors: has bytes after its last tensor"},
      {"shape.safetensors", changed([](TensorFile& file) { file.tensors["update.0.wires"].shape = {16, 2}; }),
       "update.0.wires has the shape"},
      {"wires.safetensors", changed([](TensorFile& file) { file.tensors["update.1.wires"].bytes[0] = 99; }),
       "names input 99"},
      {"nan.safetensors",
       changed([](TensorFile& file) { file.tensors["update.0.logits"].bytes.replace(0, 4, 4, '\xff'); }), "holds NaN"},
      {"newer.safetensors", changed([](TensorFile& file) { file.metadata["format"] = "3"; }), "from a newer Kiln"}};
}

}  // namespace kiln::test
