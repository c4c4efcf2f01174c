#pragma once
once
#include "guarded.h"
