# The rule that turns the outputs of a regression on classes, such as PLS-DA, into probabilities. It
# is learned from held-out outputs, since those of training rows lie closer to 0 and 1 than any new
# sample's will: that would lose a rare class, and give certainty on noise.
#
# A linear discriminant finds a class that lies between others, but many small classes cannot pay
# for its parameters. So it is shrunk toward a plain rule, in which each class lies the same part of
# the way to its target, unless the class means depart from that by clearly more than chance.

# Returns `weights` and `offset`, and for each row the `favor` that its own class gains, as a logit,
# from the row's having helped to make the rule. `counts` are the sizes of the classes in training.
discriminant_rule <- function(outputs, y, counts) {
  k <- length(counts)
  y <- as.integer(y)
  shares <- counts / sum(counts)
  # In these units the outputs of rare and common classes vary alike.
  units <- 1 / sqrt(shares + (counts == 0))
  z <- (outputs - rep(shares, each = length(y))) * rep(units, each = length(y))
  targets <- diag(units, k) - rep(shares * units, each = k)
  fit <- shrunken_discriminant(z, y, targets)
  inverse <- solve(fit$covariance)
  weights <- tcrossprod(inverse, fit$means)
  offset <- -colSums(weights * t(fit$means)) / 2 - colSums(shares * units * weights)
  deviations <- z - fit$means[y, , drop = FALSE]
  squares <- rowSums((deviations %*% inverse) * deviations)
  # Left out, a row lies further from its class mean, in a covariance that it has not stretched.
  stretch <- (1 + fit$trust / pmax(1, tabulate(y, k) - 1)[y])^2 /
    pmax(0.1, 1 - fit$trust * squares / max(1, length(y) - k))
  list(
    weights = unname(units * weights), offset = unname(replace(offset, counts == 0, -Inf)),
    favor = (stretch - 1) * squares / 2
  )
}

# On noise, the `departure` of held-out class means is about 2. The threshold is from simulation.
shrunken_discriminant <- function(z, y, targets, threshold = 6) {
  k <- ncol(z)
  sizes <- tabulate(y, k)
  means <- crossprod(diag(k)[y, , drop = FALSE], z) / pmax(sizes, 1)
  within <- crossprod(z - means[y, , drop = FALSE]) / max(1, length(y) - k)
  noise <- sum(diag(within)) / (k - 1) + 1e-10
  part <- sum(sizes * means * targets) / (sum(sizes * targets^2) + 1e-300)
  misfit <- sum(sizes * (means - part * targets)^2)
  departure <- misfit / max(1, (k - 1)^2 - 1) / noise
  trust <- if (k > 2) max(0, 1 - (threshold / departure)^2) else 0
  plain <- noise + misfit / max(1, length(y) - 1) / (k - 1)
  # Outputs that run against the classes are chance, and no rule should lean on them.
  plain_means <- max(part, 1e-3 * sqrt(plain)) * targets
  list(
    trust = trust, means = plain_means + trust * (sizes > 0) * (means - plain_means),
    # Outputs that add up to a constant, or that come from few components, span fewer directions.
    covariance = trust * (within + diag(0.01 * noise, k)) + diag((1 - trust) * plain, k)
  )
}

# The probabilities of held-out rows, as a rule that had not seen each would give them. A row whose
# class was absent from its training rows teaches nothing, and cannot be classified rightly.
left_out_probabilities <- function(outputs, y, held, prior = 1) {
  own <- y[held$rows]
  seen <- held$seen
  rule <- discriminant_rule(outputs[seen, , drop = FALSE], own[seen], tabulate(y, nlevels(y)))
  logits <- outputs %*% rule$weights + rep(rule$offset + log(prior), each = length(own))
  cells <- cbind(seq_along(own), as.integer(own))
  logits[cells] <- logits[cells] - replace(rep(Inf, length(own)), seen, rule$favor)
  softmax(logits)
}
