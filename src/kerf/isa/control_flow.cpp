#include "kerf/isa/control_flow.h"

#include <llvm/ADT/GraphTraits.h>
#include <llvm/ADT/SCCIterator.h>
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace kerf::isa {
namespace {

struct Node {
  uint32_t index = 0;
  std::vector<const Node*> next;
};

}  // namespace
}  // namespace kerf::isa

// NOLINTBEGIN(readability-identifier-naming): the names are LLVM's.
template <>
struct llvm::GraphTraits<const kerf::isa::Node*> {
  using NodeRef = const kerf::isa::Node*;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) { return node->next.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->next.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace kerf::isa {
namespace {

// The cycles among `members` that remain once edges into `cut` are gone, in listing order.
std::vector<std::vector<uint32_t>> components(const FlowGraph& graph,
                                              const std::vector<uint32_t>& members, int64_t cut) {
  std::vector<Node> nodes(members.size());
  Node root;
  for (size_t i = 0; i < members.size(); ++i) {
    nodes[i].index = members[i];
    root.next.push_back(&nodes[i]);
    for (const uint32_t next : graph[members[i]]) {
      const auto found = std::ranges::lower_bound(members, next);
      if (found != members.end() && *found == next && std::cmp_not_equal(next, cut)) {
        nodes[i].next.push_back(&nodes[found - members.begin()]);
      }
    }
  }
  std::vector<std::vector<uint32_t>> result;
  const Node* entry = &root;
  for (auto component = llvm::scc_begin(entry); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    std::vector<uint32_t>& cycle = result.emplace_back();
    for (const Node* node : *component) cycle.push_back(node->index);
    std::ranges::sort(cycle);
  }
  std::ranges::sort(result);
  return result;
}

uint32_t find_header(const FlowGraph& predecessors, const std::vector<uint32_t>& members) {
  for (const uint32_t member : members) {
    for (const uint32_t before : predecessors[member]) {
      if (!std::ranges::binary_search(members, before)) return member;
    }
  }
  return members.front();
}

// gfx12 traces leave out hints such as s_delay_alu, so those do not break a path.
std::optional<uint32_t> live_from(std::span<const Placed> listing, uint32_t at) {
  while (at < listing.size() && !listing[at].live && listing[at].instruction->op == Op::kNop) ++at;
  return at < listing.size() && listing[at].live ? std::optional(at) : std::nullopt;
}

}  // namespace

FlowGraph build_flow_graph(std::span<const Placed> listing) {
  std::map<std::pair<int64_t, int64_t>, uint32_t> by_address;
  for (uint32_t i = 0; i < listing.size(); ++i) {
    by_address.emplace(std::pair(listing[i].code_object, listing[i].address), i);
  }
  FlowGraph graph(listing.size());
  for (uint32_t i = 0; i < listing.size(); ++i) {
    const Placed& here = listing[i];
    if (!here.live) continue;
    const auto add_edge = [&](uint32_t to) {
      if (const std::optional<uint32_t> next = live_from(listing, to)) graph[i].push_back(*next);
    };
    if (here.instruction->falls_through()) add_edge(i + 1);
    if (const auto offset = here.instruction->branch_offset) {
      const auto target = by_address.find({here.code_object, here.address + *offset});
      if (target != by_address.end()) add_edge(target->second);
    }
  }
  return graph;
}

FlowGraph reversed(const FlowGraph& graph) {
  FlowGraph result(graph.size());
  for (uint32_t from = 0; from < graph.size(); ++from) {
    for (const uint32_t to : graph[from]) result[to].push_back(from);
  }
  return result;
}

std::vector<bool> reachable(const FlowGraph& graph, std::vector<uint32_t> starts) {
  std::vector<bool> seen(graph.size());
  while (!starts.empty()) {
    const uint32_t node = starts.back();
    starts.pop_back();
    if (seen[node]) continue;
    seen[node] = true;
    starts.insert(starts.end(), graph[node].begin(), graph[node].end());
  }
  return seen;
}

std::vector<Cycle> find_cycles(const FlowGraph& graph) {
  // Each level rescans its members, so depth is capped. Deeper loops count with the one outside.
  constexpr int kMaxDepth = 8;
  const FlowGraph predecessors = reversed(graph);
  std::vector<Cycle> cycles;
  std::vector<int> depths;
  const auto add_cycles = [&](std::vector<std::vector<uint32_t>> found, int parent, int depth) {
    for (std::vector<uint32_t>& members : found) {
      cycles.push_back({find_header(predecessors, members), std::move(members), parent});
      depths.push_back(depth);
    }
  };
  std::vector<uint32_t> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  add_cycles(components(graph, all, -1), -1, 1);
  for (size_t i = 0; i < cycles.size(); ++i) {
    if (depths[i] == kMaxDepth) continue;
    add_cycles(components(graph, cycles[i].members, cycles[i].header), static_cast<int>(i),
               depths[i] + 1);
  }
  return cycles;
}

}  // namespace kerf::isa
