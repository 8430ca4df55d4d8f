// Writes a draw list (see ../reference/draw-lists.md). Copy DrawList into your engine, and call draw() beside each draw call.
//   c++ -std=c++17 write-draws.cpp -o write-draws && ./write-draws && fparkan-render replay example.draws.json --demo
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <locale>
#include <string>
#include <vector>

struct Draw {
  std::string name, texture;          // The texture as the game names it, or "" for none.
  std::vector<float> positions, uvs;  // x, y, z and u, v of each vertex.
  std::vector<uint32_t> indices;      // Three for each triangle.
  std::vector<uint8_t> colors;        // The lit R, G, B, A of each vertex. Leave it empty if a shader does the lighting.
  std::vector<float> world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};  // The translation is at 12, 13, 14.
  bool fog = true;
};

class DrawList {
  std::ofstream out;
  const char* separator = "";

  template <class T> void list(const char* key, const std::vector<T>& values) {
    out << '"' << key << "\":[";
    for (size_t i = 0; i < values.size(); i++) out << (i ? "," : "") << +values[i];
    out << "],";
  }

 public:
  // The world is the game's, with z up. `fov` is the horizontal angle in radians.
  DrawList(const char* path, int width, int height, std::vector<float> eye, std::vector<float> forward, float fov) : out(path) {
    out.imbue(std::locale::classic());  // A decimal point, whatever the user's language.
    out << std::setprecision(9) << std::boolalpha;  // Nine digits keep a float exact.
    out << "{\"schema\":\"fparkan-draws-v1\",\"width\":" << width << ",\"height\":" << height << ",\n\"camera\":{";
    list("eye", eye), list("forward", forward);
    out << "\"fov\":" << fov << "},\n\"draws\":[";
  }

  void draw(const Draw& d) {
    out << separator << "\n{\"name\":" << std::quoted(d.name) << ",\"texture\":" << std::quoted(d.texture) << ',';
    list("positions", d.positions), list("uvs", d.uvs), list("indices", d.indices);
    list("colors", d.colors), list("world", d.world);
    out << "\"fog\":" << d.fog << '}';
    separator = ",";
  }

  ~DrawList() { out << "\n]}\n"; }
};

int main() {
  DrawList list("example.draws.json", 160, 120, {0, -4, 1}, {0, 1, 0}, 1.3f);
  list.draw({"floor", "CONCRETE.0", {-2, -2, 0, 2, -2, 0, 2, 2, 0, -2, 2, 0}, {0, 1, 1, 1, 1, 0, 0, 0}, {0, 1, 2, 0, 2, 3}, {}});
  Draw sail{"sail", "", {0, 0, 0, 1.5f, 0, 0, 0, 0, 2.5f}, {}, {0, 1, 2}, {255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255}};
  sail.world[12] = 0.5f;
  list.draw(sail);
}
