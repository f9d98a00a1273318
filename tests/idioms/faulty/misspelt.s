; needs: sdva
