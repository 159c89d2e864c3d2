// Package hull lists the facets of conv(points) + orthant, by the double description method.
//
// The valid inequalities a·x + c ≥ 0 form the cone of all (a, c) with a ≥ 0 and
// a·s + c ≥ 0 at every point s. Its extreme rays are the facets, and 1 ≥ 0. With one
// point the cone is simplicial, and each further point s cuts it by one constraint
// (hull.go). The rays that are negative at s go, and the others stay. Each new ray is
// where the constraint crosses a two-dimensional face, so it combines a positive and a
// negative ray that are adjacent (rays.go).
//
// Nearly all the work is to find those pairs (adjacent.go). The zero set of a ray is
// the set of the constraints that are tight on it. In a cone of dimension d, those of
// an extreme ray have rank d − 1, and two rays are adjacent when their common ones have
// rank d − 2. A ray is simple if its zero set has just d − 1 members, and degenerate if
// it has more. There are three cases.
//
//  1. The constraints of a simple ray are independent, so it is adjacent to any ray
//     with which it has d − 2 in common. Two simple rays therefore meet in a hash
//     table of the subsets of that size (ridges.go).
//  2. If one ray is degenerate, the count still decides, but it has too many subsets.
//     A tree finds the rays that share enough with it (tree.go).
//  3. Two degenerate rays are adjacent when no third ray is tight wherever both are.
//     If they share d − 2 constraints, then a simple third ray would show that these
//     have rank d − 2, and so cannot exist. Only degenerate rays need be compared.
package hull
