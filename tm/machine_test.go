package tm_test

import (
	"testing"

	"github.com/x/sltgeo/internal/fixture"
	"github.com/x/sltgeo/tm"
)

func TestBuiltIn(t *testing.T) {
	if !tm.DetectA0().Equal(fixture.Machine("detectA0")) || !tm.DetectA1().Equal(fixture.Machine("detectA1")) || tm.DetectA0().Equal(tm.DetectA1()) {
		t.Error("the built-in machines differ from their files")
	}
	cases := fixture.Must(tm.Problem{Steps: 1, Inputs: tm.Words("AB", 1, 2)}.Cases(fixture.Machine("balanced")))
	if len(cases) != 6 || cases[3].Word != "AB" || cases[3].Weight.String() != "1/6" {
		t.Error(cases)
	}
}
