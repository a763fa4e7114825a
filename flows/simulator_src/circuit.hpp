// A flat BLIF netlist as a straight-line program over 64-bit words: each bit is one lane, so
// 64 independent simulations advance together.
#pragma once
#include <array>
#include <cstdint>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

using Lanes = uint64_t;
using Node = uint32_t;

class Circuit {
public:
  struct Register {
    Node q, d;
    char initial;  // '0', '1', or anything else for "not defined"
  };

  std::vector<Lanes> value{0, ~Lanes{0}};
  std::vector<Register> registers;
  std::map<std::string, Node> inputs, outputs;

  Circuit(const std::string& path, const std::string& clock) {
    read(path);
    first_gate_ = value.size();
    if (!inputs.count(clock)) throw std::runtime_error("the top has no input '" + clock + "'");
    for (auto& [name, node] : outputs) node = resolve(name);
    for (size_t i = 0; i < registers.size(); i++) {
      const Latch& latch = latches_[i];
      registers[i].d = resolve(latch.d);
      if (!latch.edge.empty() && (latch.edge != "re" || resolve(latch.clock) != inputs[clock]))
        throw std::runtime_error("register " + latch.q + " is not on the rising edge of " + clock);
    }
    next_.resize(registers.size());
  }

  void settle() {
    Lanes* v = value.data();
    Lanes* out = v + first_gate_;
    for (const Gate& g : gates_) *out++ = (v[g[0]] & v[g[1]]) ^ v[g[2]];
  }

  void tick() {
    for (size_t i = 0; i < registers.size(); i++) next_[i] = value[registers[i].d];
    for (size_t i = 0; i < registers.size(); i++) value[registers[i].q] = next_[i];
  }

  // The nets that have a name in the design, for a waveform.
  std::map<std::string, Node> named_nets() {
    std::map<std::string, Node> named;
    for (const auto& [name, net] : nets_)
      if (name.find('$') == std::string::npos) named[name] = resolve(name);
    return named;
  }

private:
  using Gate = std::array<Node, 3>;  // (a AND b) XOR c: one form, so that settle() never branches
  static constexpr Node kZero = 0, kOne = 1, kUnknown = ~Node{0}, kVisiting = kUnknown - 1;

  struct Net {
    Node node = kUnknown;
    std::vector<std::string> sources;
    uint64_t table = 0;  // bit i: the output when the sources spell i, the first one lowest
  };
  struct Latch {
    std::string d, q, edge, clock;
  };
  struct GateHash {
    size_t operator()(const Gate& g) const {
      return (g[0] * 0x9E3779B97F4A7C15ull + g[1]) * 0xC2B2AE3D27D4EB4Full + g[2];
    }
  };

  std::unordered_map<std::string, Net> nets_;
  std::vector<Latch> latches_;
  std::vector<Gate> gates_;
  std::unordered_map<Gate, Node, GateHash> known_gates_;
  std::vector<Lanes> next_;
  size_t first_gate_ = 0;

  Node fresh() {
    value.push_back(0);
    return value.size() - 1;
  }

  void read(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    Net* current = nullptr;
    for (std::string line; std::getline(file, line);) {
      std::istringstream stream(line);
      std::vector<std::string> words;
      for (std::string word; stream >> word;) words.push_back(word);
      if (words.empty() || words[0][0] == '#') continue;
      const std::string& head = words[0];
      if (head == ".inputs") {
        for (size_t i = 1; i < words.size(); i++) inputs[words[i]] = nets_[words[i]].node = fresh();
      } else if (head == ".outputs") {
        for (size_t i = 1; i < words.size(); i++) outputs[words[i]] = kZero;
      } else if (head == ".names") {
        if (words.size() > 8) throw std::runtime_error("a gate has more than six inputs");
        if (nets_.count(words.back()))
          throw std::runtime_error(words.back() + " has more than one driver");
        current = &nets_[words.back()];
        current->sources.assign(words.begin() + 1, words.end() - 1);
      } else if (head == ".latch") {
        bool clocked = words.size() >= 5;
        latches_.push_back({words[1], words[2], clocked ? words[3] : "", clocked ? words[4] : ""});
        registers.push_back({nets_[words[2]].node = fresh(), kZero, words.back()[0]});
      } else if (head == ".subckt" || head == ".gate") {
        throw std::runtime_error("cell " + words[1] + " has no simulation model");
      } else if (head[0] != '.' && current && words.back() == "1") {
        add_row(*current, words.size() > 1 ? head : "");
      }
    }
  }

  static void add_row(Net& net, const std::string& pattern) {
    unsigned ones = 0, fixed = 0;
    for (size_t i = 0; i < pattern.size(); i++) {
      ones |= unsigned(pattern[i] == '1') << i;
      fixed |= unsigned(pattern[i] != '-') << i;
    }
    for (unsigned row = 0; row < 1u << pattern.size(); row++)
      if ((row & fixed) == ones) net.table |= uint64_t{1} << row;
  }

  // Builds a net's logic after that of its sources. An explicit stack, as chains can be long.
  Node resolve(const std::string& name) {
    auto root = nets_.find(name);
    if (root == nets_.end()) return kZero;  // undriven
    std::vector<Net*> stack{&root->second};
    while (!stack.empty()) {
      Net& net = *stack.back();
      if (net.node < kVisiting) {
        stack.pop_back();
        continue;
      }
      net.node = kVisiting;
      std::vector<Node> sources;
      for (const std::string& source : net.sources) {
        auto found = nets_.find(source);
        Node node = found == nets_.end() ? kZero : found->second.node;
        if (node == kVisiting) throw std::runtime_error("a combinational loop passes " + source);
        if (node == kUnknown) {
          stack.push_back(&found->second);
          break;
        }
        sources.push_back(node);
      }
      if (sources.size() == net.sources.size()) net.node = expand(net.table, sources, sources.size());
    }
    return root->second.node;
  }

  // Davio's expansion: f = f0 XOR (x AND (f0 XOR f1)).
  Node expand(uint64_t table, const std::vector<Node>& sources, size_t count) {
    if (count == 0) return table & 1 ? kOne : kZero;
    unsigned half = 1u << (count - 1);
    uint64_t mask = (uint64_t{1} << half) - 1, low = table & mask, high = (table >> half) & mask;
    Node x = sources[count - 1];
    if (x == kZero || low == high) return expand(low, sources, count - 1);
    if (x == kOne) return expand(high, sources, count - 1);
    Node difference = expand(low ^ high, sources, count - 1);
    return gate(x, difference, expand(low, sources, count - 1));
  }

  Node gate(Node a, Node b, Node c) {
    if (a > b) std::swap(a, b);
    if (a == kZero) return c;
    if (a == kOne && c == kZero) return b;
    auto [entry, added] = known_gates_.try_emplace({a, b, c}, kZero);
    if (added) {
      gates_.push_back({a, b, c});
      entry->second = fresh();
    }
    return entry->second;
  }
};
