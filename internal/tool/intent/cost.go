package intent

import "github.com/robots/robots/internal/engine/prove"

// What this package's own work costs, in steps of a prove.Budget.
const (
	costReader     = 10  // comparing one reader's problem with another's
	costURLByte    = 10  // parsing a byte of a URL
	costInSet      = 40  // asking whether a crawler is in an agentSet
	costPair       = 50  // starting on two expectations
	costInBothSets = 100 // copying a crawler, and asking two agentSets
	costTryRule    = 500 // asking the old file and the new for the verdict on a rule's own URL
)

// Measuring a failure costs this much however short the file is, and all of a test's failures have so many steps.
const (
	costMeasure    = 20_000
	stepsToMeasure = prove.DefaultSteps / 4
)

// The bytes that values take, for Budget.Keep.
const (
	pointerSize     = 8
	stringSize      = 16
	globSize        = 32
	ruleSize        = 40
	expectationSize = 256
)
