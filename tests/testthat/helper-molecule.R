# The tables of expected counts are model-labeled; two other implementations of the rules, one of
# them on RDKit's parser, agree with them.
read_counted <- function(name) {
  utils::read.csv(test_path("fixtures", name))
}

# "E1:1 E15:1 M5:1" for each row.
spell_counts <- function(table) {
  unname(apply(as.matrix(table[group_codes]), 1, function(n) {
    paste0(names(n)[n > 0], ":", n[n > 0], collapse = " ")
  }))
}

smiles_problems <- function(smiles) {
  attr(suppressWarnings(count_groups(smiles)), "problems")
}

fullerene <- paste0(
  "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9c%10c5c5c1c1c6c6",
  "c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41"
)

# The atoms and bonds of a sound SMILES, as written and without the package's parser.
smiles_graph <- function(smiles) {
  tokens <- regmatches(smiles, gregexpr("\\[[^]]*\\]|Cl|Br|%..|.", smiles))[[1]]
  graph <- list(atoms = character(), from = integer(), to = integer(), symbol = character())
  current <- NA
  branches <- integer()
  open <- list()
  symbol <- ""
  join <- function(other, symbol) {
    graph[-1] <<- Map(c, graph[-1], list(other, current, symbol))
  }
  for (token in tokens[!tokens %in% c("/", "\\")]) {
    if (token == "(") {
      branches <- c(current, branches)
    } else if (token == ")") {
      current <- branches[1]
      branches <- branches[-1]
    } else if (token == ".") {
      current <- NA
    } else if (grepl("^[%0-9]", token)) {
      partner <- open[[token]]
      open[[token]] <- if (is.null(partner)) list(atom = current, symbol = symbol)
      if (!is.null(partner)) join(partner$atom, max(symbol, partner$symbol))
    } else if (grepl("^[[A-Za-z]", token)) {
      previous <- current
      graph$atoms <- c(graph$atoms, token)
      current <- length(graph$atoms)
      if (!is.na(previous)) join(previous, symbol)
    }
    symbol <- if (token %in% c("-", "=", "#", ":")) token else ""
  }
  graph
}

# Writes the graph from a random atom, along a random spanning tree, with random closure numbers.
respell <- function(graph) {
  seen <- logical(length(graph$atoms))
  in_tree <- logical(length(graph$from))
  bonds_at <- function(atom) which(graph$from == atom | graph$to == atom)
  grow <- function(atom) {
    seen[atom] <<- TRUE
    node <- list(atom = atom, children = list())
    bonds <- bonds_at(atom)
    for (bond in bonds[sample.int(length(bonds))]) {
      other <- graph$from[bond] + graph$to[bond] - atom
      if (!seen[other]) {
        in_tree[bond] <<- TRUE
        node$children <- c(node$children, list(c(grow(other), symbol = graph$symbol[bond])))
      }
    }
    node
  }
  tree <- grow(sample.int(length(seen), 1))
  closure <- character(length(in_tree))
  closure[!in_tree] <- sample(c(0:9, paste0("%", 10:99)), sum(!in_tree))
  write <- function(node) {
    rings <- intersect(bonds_at(node$atom), which(!in_tree))
    branches <- vapply(node$children, write, "")
    inner <- seq_along(branches) < length(branches)
    branches[inner] <- paste0("(", branches[inner], ")")
    symbols <- ifelse(graph$from[rings] == node$atom, graph$symbol[rings], "")
    parts <- c(node$symbol, graph$atoms[node$atom], paste0(symbols, closure[rings]), branches)
    paste(parts, collapse = "")
  }
  write(tree)
}
